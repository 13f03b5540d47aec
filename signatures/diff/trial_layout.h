/* Lays out a template, or a struct with a type from a missing header. Neither has offsets, but the
 * order of its fields and most of their sizes are known. */
#pragma once

#include "signatures/diff/comparison.h"

typedef struct TrialLayouts {
    Entity records[2]; /* by side: copies with offsets, size and alignment */
    MemberVec members[2];
} TrialLayouts;

/* Tries several sizes for the unknown types, and keeps the first with which a field moves, or else
 * the size changes. If there is none, the layout stays whatever those types are. */
void trial_layouts_make(const Comparison *comparison, Pair pair, TrialLayouts *trial);

void trial_layouts_free(TrialLayouts *trial);
