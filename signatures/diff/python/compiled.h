/* What the comparison has to know about extension modules. */
#pragma once

#include "signatures/model/snapshot.h"

/* If `other` is from an extractor that knew compiled modules only by their stubs, fills `copy` with
 * as much of the snapshot as can be compared with that, and returns it. Else returns `snapshot`. */
const Snapshot *compiled_as_described(const Snapshot *snapshot, const Snapshot *other,
                                      Snapshot *copy);

/* Whether both come from stubs of one and the same binary, so that a difference is a correction. */
bool describe_same_binary(const Snapshot *old_release, const Entity *old,
                          const Snapshot *new_release, const Entity *new);
