/* What a check could not look at, though its baseline shows that there was something to see. */
#pragma once

#include "signatures/diff/diff.h"

/* Appends the losses. `required` holds the Evidence bits that both sides must have. */
void find_losses(const Diff *diff, const Snapshot *old, const Snapshot *new, unsigned required,
                 GapVec *losses);
