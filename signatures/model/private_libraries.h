/* Makes whole libraries private, in a way that a user's own choice of libraries can undo. */
#pragma once

#include "signatures/model/snapshot.h"

/* Marks as PRIVATE the libraries whose names are in `hidden`, what they export, and the types in
 * debug info that only they reach. What an earlier call marked is public again otherwise. */
void snapshot_set_private_libraries(Snapshot *snapshot, const Map *hidden);

/* Makes public again the libraries that only the headers showed to be private. */
void snapshot_forget_companions(Snapshot *snapshot);
