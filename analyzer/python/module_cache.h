/* Where the analysis cache keeps what was read from each module. Internal to this folder. */
#pragma once

#include "analyzer/common/cache_log.h"
#include "analyzer/python/codebase.h"

/* The log that the releases of this package share. NULL if it is too small to be worth one. */
CacheLog *module_cache_open(const Codebase *codebase);

/* Takes the bytes of the module's files; those of a file that it lacks are empty. */
CacheKey module_cache_key(const ModuleFiles *files, const Text *source, const Text *stub);
