/*
 * A compact form of snapshots, several times faster than text, for this build's own use: between
 * processes, and in the cache.
 */
#pragma once

#include "signatures/snapshot.h"
#include "support/error.h"
#include "support/text.h"

void snapshot_pack(const Snapshot *snapshot, Text *out);

/* Fills an empty snapshot and finishes it. On failure, as when damaged, it stays empty. */
MUST_CHECK Error *snapshot_unpack(const Text *packed, Snapshot *snapshot);
