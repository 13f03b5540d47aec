/* Compares two finished snapshots, on the evidence that both have. */
#pragma once

#include "signatures/change.h"
#include "signatures/snapshot.h"

/* Raise this when the same snapshots give other changes: databases then compare them anew. */
enum { DIFF_VERSION = 4 };

typedef enum Side { SIDE_OLD, SIDE_NEW } Side;

typedef struct DiffGap {
    Side side;
    Gap gap;
} DiffGap;

typedef struct Diff {
    Release old, new;
    unsigned evidence; /* what was compared */
    ChangeVec changes; /* sorted by change_compare; private and folded ones too */
    VEC(DiffGap) gaps;
    Arena arena;
} Diff;

/* Fills a zeroed Diff, which does not point into the snapshots. */
void diff_snapshots(const Snapshot *old, const Snapshot *new, Diff *diff);
void diff_free(Diff *diff);

/* Whether reports list the change. */
static inline bool change_is_listed(const Change *change, bool with_private) {
    return !change->folded && (change->is_public || with_private);
}

/* The worst severity among the public changes that are not accepted. */
Severity diff_verdict(const Diff *diff);
