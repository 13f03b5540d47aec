/* Narrows what counts as public Python to the modules that a project names. */
#pragma once

#include "signatures/diff/diff.h"
#include "support/error.h"

/* Marks as private the Python changes outside `patterns`. A pattern is a dotted path or a glob, and
 * covers everything below it. A leading "!" excludes; the last match wins. Whatever the selected
 * modules re-export or inherit stays public. An including pattern that matches no module is an
 * error, since a typo would hide every finding. */
MUST_CHECK Error *diff_keep_modules(Diff *diff, const Snapshot *old, const Snapshot *new,
                                    StrList patterns);
