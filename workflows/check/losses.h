/* Finds lost evidence: what the baseline has, or is required, but the check could not read. */
#pragma once

#include "signatures/diff/diff.h"

/* Appends the losses. `required` holds the Evidence bits that both sides must have. */
void find_losses(const Diff *diff, const Snapshot *old, const Snapshot *new, unsigned required,
                 GapVec *losses);
