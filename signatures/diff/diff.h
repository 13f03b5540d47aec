/* Compares two finished snapshots, on the evidence that both have. */
#pragma once

#include "signatures/diff/change.h"
#include "signatures/model/build_traits.h"
#include "signatures/model/snapshot.h"

/* Raise this when the same snapshots give different changes, so that stored diffs are redone. */
enum { DIFF_VERSION = 10 };

typedef enum Side { SIDE_OLD, SIDE_NEW } Side;

typedef struct DiffGap {
    Side side;
    Gap gap;
    uint32_t line;  /* where the gap is a part of its file; else 0 */
    bool is_unread; /* it may hide a change, and so makes the result incomplete */
} DiffGap;

typedef struct Diff {
    Release old, new;
    BuildDifference builds;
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

/* The number of gaps that may hide a change. */
size_t diff_unread_count(const Diff *diff);

/* Whether all that differs between the releases was read and compared. */
static inline bool diff_is_complete(const Diff *diff) {
    return diff->evidence && !diff_unread_count(diff);
}

/* Builds the change that adds (`is_new`) or removes a Python path. `entity` is what the path
 * resolves to, and `member` the field or parameter that it names, or NULL. The caller sets `file`,
 * `line` and `is_public`. */
Change diff_python_path(Str path, const Entity *entity, const Member *member, bool is_new);
