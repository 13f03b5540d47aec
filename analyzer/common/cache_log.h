/* An entry of the analysis cache that holds many small results, where a file for each would cost
 * more than it saves. Processes may share it. It only saves time, so failures are ignored. */
#pragma once

#include "support/text.h"

#include <stdint.h>

typedef struct CacheLog CacheLog;

/* A hash of all that a result depends on. */
typedef struct CacheKey {
    uint64_t low, high;
} CacheKey;

/* `name` comes from analysis_cache_key. NULL if there is no cache to use. */
CacheLog *cache_log_open(Str name);

/* Replaces `result`, or returns false if it is missing or damaged. */
bool cache_log_read(CacheLog *log, CacheKey key, Text *result);
void cache_log_write(CacheLog *log, CacheKey key, const Text *result);

/* `*slot` may be NULL, and is afterwards. */
void cache_log_close(CacheLog **slot);
