/* The download cache, which several processes may share. */
#pragma once

#include "analyzer/input/registry/download.h"
#include "support/error.h"

/* Downloads one release to anywhere below the empty folder `scratch`. */
typedef Error *(*FetchFunction)(const ReleaseSpec *spec, Str scratch, Download *download);

/* Gives the entry under `key`, a relative path; calls `fetch` if it is missing or damaged. */
MUST_CHECK Error *cache_fetch(const char *key, FetchFunction fetch, const ReleaseSpec *spec,
                              Download *download);

/* Call before a fork, so that a temporary stand-in for the cache is shared and outlives the child.
 */
MUST_CHECK Error *cache_prepare(void);

/* A fetched entry stays, whoever trims the cache, until this process exits or calls this. */
void cache_release(void);

/* Removes idle entries, the least recently used first, until `limit` bytes are left. */
void cache_trim(size_t limit);
