/*
 * A release may be joined with other packages, its extras, as CUDA's runtime is with CCCL. What
 * they declare is flagged EXTRA. Of a release that was read without them, all that is unknown.
 */
#pragma once

#include "signatures/model/snapshot.h"

/* Names the one entity of SPACE_EXTRAS, which only a joined release has. */
Str extras_marker(void);

/* Flags what the headers, libraries and modules in the set `files` hold, and finishes again. */
void extras_mark(Snapshot *snapshot, const Map *files);

/*
 * If only `snapshot` was joined with extras, fills the empty `copy` with what the two can be
 * compared on, and returns that. Else returns `snapshot`.
 */
const Snapshot *extras_leave_out(const Snapshot *snapshot, const Snapshot *other, Snapshot *copy);
