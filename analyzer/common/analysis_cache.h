/* An on-disk cache of results. It only saves time, so failures are ignored. */
#pragma once

#include "support/text.h"

/* Hashes `facts` with the timestamps of this executable and of the system's headers. */
Str analysis_cache_key(const Text *facts);

/* False on a miss; the caller checks for damage. With a NULL key, reading always misses and writing
 * does nothing. */
bool analysis_cache_read(Str key, Text *entry);
void analysis_cache_write(Str key, const Text *entry);

/* For an entry that its user opens itself: makes the folder, and gives the path, or NULL if there
 * is no cache. Say what was written there, so that the cache stays within its size. */
Str analysis_cache_prepare(Str key);
void analysis_cache_note_written(Str path, size_t bytes);
