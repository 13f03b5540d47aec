/* An on-disk cache of packed snapshots. It only saves time, so failures are ignored. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/text.h"

/* Hashes `facts` with the timestamps of this executable and of the system's headers. */
Str analysis_cache_key(const Text *facts);

/* False on a miss. With a NULL key, reading always misses and writing does nothing. */
bool analysis_cache_read(Str key, Snapshot *found);
void analysis_cache_write(Str key, const Text *packed);
