/* A diff as a project wants it judged: its own public libraries, modules and idioms. */
#pragma once

#include "signatures/diff/diff.h"
#include "support/error.h"

typedef struct DiffScope {
    StrVec libraries, modules; /* globs; a leading `!` excludes, and the last match decides */
    Circumstances idioms_off;
    bool counts_private;
} DiffScope;

/* Fills a zeroed Diff. Fails if a pattern fits nothing on either side. */
MUST_CHECK Error *diff_in_scope(const Snapshot *old, const Snapshot *new, const DiffScope *scope,
                                Diff *diff);
