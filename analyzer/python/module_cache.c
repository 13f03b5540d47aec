#include "analyzer/python/module_cache.h"

#include "analyzer/common/analysis_cache.h"
#include "support/limits.h"

#include <string.h>
#include <xxhash.h>

/* Fewer are read in a few milliseconds. */
enum { FEWEST_MODULES = 100 };

/* The top-level name with the most modules, so that a new script beside it changes nothing. */
static Str main_package(const Codebase *codebase) {
    const Module *best = NULL, *top = NULL;
    ptrdiff_t most = -1;
    FOR_EACH (module, codebase->modules) {
        top = top && strchr(module->files.name, '.') ? top : module;
        if (module - top > most) {
            most = module - top;
            best = top;
        }
    }
    return best ? best->files.name : "";
}

CacheLog *module_cache_open(const Codebase *codebase) {
    if (codebase->modules.count < FEWEST_MODULES)
        return NULL;
    /* Reproducible builds all have one timestamp, so the versions count as well. */
    AUTO(text_free) Text facts = {0};
    text_printf(&facts, "python %s %d %zu %zu %s", SIGTRAIL_VERSION, EXTRACTOR_VERSION,
                sizeof(Binding), sizeof(Module), main_package(codebase));
    return cache_log_open(analysis_cache_key(&facts));
}

CacheKey module_cache_key(const ModuleFiles *files, const Text *source, const Text *stub) {
    XXH128_hash_t parts[] = {
        XXH3_128bits(source->bytes, source->length),
        XXH3_128bits(stub->bytes, stub->length),
        XXH3_128bits(files->name, str_length(files->name)),
        {files->is_package + 2U * (files->source != NULL) + 4U * (files->stub != NULL),
         limit_of(LIMIT_NESTING)}};
    XXH128_hash_t hash = XXH3_128bits(parts, sizeof parts);
    return (CacheKey){hash.low64, hash.high64};
}
