/* Groups what a check could not read by file, and gives each group an id for an accept entry. */
#pragma once

#include "results/gate.h"

/* Fills the gate's doubts from the diff's unread gaps and the gate's losses. The lack of evidence
 * that is `required` gets none, as no entry may accept it. Nor does anything if nothing was
 * compared. */
void find_doubts(const Diff *diff, const Snapshot *old, const Snapshot *new, unsigned required,
                 Gate *gate);

/* The doubt that a gap or loss belongs to; NULL if there is none. */
const Doubt *doubt_of(const Gate *gate, const Gap *gap);
