/* A binary form of snapshots for workers and the cache. It is several times faster than text, but
 * only the same build can read it. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/error.h"
#include "support/text.h"

void snapshot_pack(const Snapshot *snapshot, Text *out);

/* Fills an empty snapshot and finishes it. On failure, as when damaged, it stays empty. */
MUST_CHECK Error *snapshot_unpack(const Text *packed, Snapshot *snapshot);
