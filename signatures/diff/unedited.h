/* A header may ask what its compiler supports, so two libclangs can find different declarations in
 * the same text. Between snapshots by two tools, an unedited header therefore has no changes. */
#pragma once

#include "signatures/diff/comparison.h"

/* Fills the comparison's `unedited_headers`: those whose tokens are the same on both sides, as are
 * those of all that they include. Leaves it empty if one tool read both sides. */
void find_unedited_headers(Comparison *comparison);

/* Drops the changes, from index `first` on, that lie in those headers or that only the older
 * tool can have caused. */
void drop_unedited_changes(Comparison *comparison, size_t first);
