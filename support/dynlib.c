#include "support/dynlib.h"

#include <dlfcn.h>
#include <string.h>

Error *dynlib_load(const char *library, const char *const *names, size_t count, void *pointers) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return error_coded(ERROR_SYSTEM, "%s", dlerror());
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(handle, names[i]);
        if (!function)
            return error_as(ERROR_SYSTEM, error_about(library, "too old: it lacks %s", names[i]));
        memcpy((char *)pointers + i * sizeof function, &function, sizeof function);
    }
    return NULL;
}
