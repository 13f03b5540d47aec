#include "analyzer/dwarf/source_files.h"

#include "support/path.h"

#include <string.h>

/* The part of `path` below a system include folder; NULL if it is not in one. */
static const char *below_system_folder(const char *path) {
    static const char *const anywhere[] = {"/usr/include/",  "/include/c++/", "/lib/gcc/",
                                           "/lib64/gcc/",    "/lib/clang/",   "/lib64/clang/",
                                           "/lib/gcc-cross/"};
    for (size_t i = 0; i < COUNT_OF(anywhere); i++) {
        const char *at = strstr(path, anywhere[i]);
        if (at)
            return at + strlen(anywhere[i]);
    }
    /* A cross compiler's headers, such as /usr/aarch64-linux-gnu/include. */
    const char *target = strstr(path, "-linux-");
    const char *rest = starts_with(path, "/usr/") && target ? strchr(target, '/') : NULL;
    return rest && starts_with(rest, "/include/") ? rest + strlen("/include/") : NULL;
}

static const char *without_lib(const char *name) {
    return starts_with(name, "lib") ? name + strlen("lib") : name;
}

/* For libfoo.so, matches foo.h, foo_types.h, foo-1.0/api.h and libfoo/api.h. */
static bool is_named_after(const char *header, const char *library) {
    enum { SHORTEST_NAME = 3 };
    const char *name = without_lib(path_basename(library));
    size_t length = strcspn(name, ".");
    header = without_lib(header);
    return length >= SHORTEST_NAME && strncasecmp(header, name, length) == 0 &&
           !is_lower(header[length]);
}

bool source_file_is_system(const char *path, const char *build_folder, const char *library) {
    const char *header = below_system_folder(path);
    if (!header || is_named_after(header, library))
        return false;
    bool built_there = build_folder && path_below(path, build_folder) &&
                       below_system_folder(str_format("%s/", build_folder));
    return !built_there;
}
