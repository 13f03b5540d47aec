#include "support/bundle.h"

#include "support/memory.h"
#include "support/path.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <xxhash.h>

Str bundle_path(const char *name) {
    /* The loader has found the bundle already, for the libraries that the program links. */
    Dl_info linked;
    if (!SIGTRAIL_PORTABLE || !dladdr((void *)XXH_versionNumber, &linked))
        return NULL;
    AUTO_FREE char *library = realpath(linked.dli_fname, NULL);
    return library ? path_join(path_dirname(path_dirname(library)), name) : NULL;
}
