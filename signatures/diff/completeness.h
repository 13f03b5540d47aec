/* Lists what a diff could not compare. What is unread but the same on both sides hides no change,
 * so only the rest makes a result incomplete. */
#pragma once

#include "signatures/diff/comparison.h"

/* Fills the diff's gaps. Call it after all changes are recorded. */
void collect_gaps(Comparison *comparison);

/* Whether a conditional declaration that `side` seems to lack may stand in a part of it that went
 * unread there alone. */
bool may_be_unread(const Comparison *comparison, Side side, const Entity *declaration);

/* Whether such a part of the header may hold any declaration. */
bool header_has_unread_change(const Comparison *comparison, Side side, Str header);
