/* Packed snapshots, kept between runs. The cache only saves time, so its failures are no errors. */
#pragma once

#include "signatures/snapshot.h"
#include "support/text.h"

/* A key for what depends on `facts`, on this build of the program and on the system's headers. */
Str analysis_cache_key(const Text *facts);

/* Under a NULL key, nothing is found or kept. */
bool analysis_cache_read(Str key, Snapshot *found);
void analysis_cache_write(Str key, const Text *packed);
