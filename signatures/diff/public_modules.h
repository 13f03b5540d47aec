/* Narrows what counts as public Python to the modules that a project names. */
#pragma once

#include "signatures/diff/diff.h"
#include "support/error.h"

/*
 * A pattern is a dotted path or a glob, and covers all below it. One that starts with "!" takes
 * back what it covers; the last that fits decides. What those modules re-export or inherit stays
 * public. A pattern that fits no module is an error, as a typo would silence every finding.
 */
MUST_CHECK Error *diff_keep_modules(Diff *diff, const Snapshot *old, const Snapshot *new,
                                    StrList patterns);
