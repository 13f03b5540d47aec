#include "analyzer/headers/libclang.h"

#include "support/bundle.h"
#include "support/console.h"
#include "support/file.h"
#include "support/path.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_VERSION = 14 };

struct Libclang clang;

#define LIBCLANG_NAME(name) "clang_" #name,
static const char *const function_names[] = {LIBCLANG_FUNCTIONS(LIBCLANG_NAME)};

Str take_string(CXString string) {
    const char *text = clang.getCString(string);
    Str interned = str_intern(text ? text : "");
    clang.disposeString(string);
    return interned;
}

static int newest_first(const void *left, const void *right) {
    return strverscmp(*(const Str *)right, *(const Str *)left);
}

static void add_matches(StrVec *paths, const char *pattern) {
    glob_t found;
    size_t first = paths->count;
    if (glob(pattern, 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            VEC_PUSH(paths, str_intern(found.gl_pathv[i]));
    globfree(&found);
    if (paths->count > first)
        vec_sort(paths->items + first, paths->count - first, sizeof(Str), newest_first);
}

/* Prefers versions whose builtin headers are installed: other programs may pull in a newer libclang
 * without them. */
static void add_debian_libraries(StrVec *paths) {
    AUTO_VEC StrVec headers = {0};
    add_matches(&headers, "/usr/lib/llvm-*/lib/clang/*/include/stddef.h");
    FOR_EACH (header, headers) {
        int folder_length = (int)(strstr(*header, "/clang/") - *header);
        add_matches(paths, str_format("%.*s/libclang*.so.1", folder_length, *header));
    }
    add_matches(paths, "/usr/lib/llvm-*/lib/libclang*.so.1");
}

static void list_candidates(StrVec *paths) {
    const char *chosen = getenv("SIGTRAIL_LIBCLANG"), *conda = getenv("CONDA_PREFIX");
    chosen = chosen && *chosen ? chosen : bundle_path("lib/libclang.so.13");
    if (chosen) {
        VEC_PUSH(paths, str_intern(chosen));
        return;
    }
    add_debian_libraries(paths);
    add_matches(paths, "/usr/lib64/libclang.so.*");
    add_matches(paths, "/usr/lib/libclang.so.*");
    if (conda)
        add_matches(paths, path_join(conda, "lib/libclang.so.*"));
    VEC_PUSH(paths, str_intern("libclang.so"));
}

/* libclang often looks for its own headers in the wrong place, and then finds no <stddef.h>. */
static Str find_resource_folder(const char *library, long major) {
    AUTO_VEC StrVec found = {0};
    add_matches(&found, str_format("%s/clang/%ld*/include/stddef.h", path_dirname(library), major));
    add_matches(&found, str_format("/usr/lib*/clang/%ld*/include/stddef.h", major));
    return found.count ? path_dirname(path_dirname(found.items[0])) : NULL;
}

static Error *load(const char *library, LibclangInfo *info) {
    TRY(dynlib_load(library, function_names, COUNT_OF(function_names), &clang));
    Str banner = take_string(clang.getClangVersion());
    long major = strtol(banner + strcspn(banner, "0123456789"), NULL, 10);
    if (major < OLDEST_VERSION)
        return error_new("%s is older than version %d", library, OLDEST_VERSION);
    *info = (LibclangInfo){str_format("clang %ld", major), str_format("%s %s", library, banner),
                           find_resource_folder(library, major)};
    return NULL;
}

/* Warns on stderr: not every command shows gaps, and the fault is the installation's. */
static void warn_if_incomplete(LibclangInfo info) {
    static bool warned;
    if (warned || info.resource_folder)
        return;
    warned = true;
    console_note("warning: %s (on Debian: apt install libclang-dev)",
                 info.version ? "libclang lacks its own headers, such as stddef.h"
                              : "headers are not read: libclang 14 or later is missing");
}

Error *libclang_load(LibclangInfo *info) {
    static LibclangInfo loaded;
    AUTO_VEC StrVec candidates = {0};
    if (!loaded.version)
        list_candidates(&candidates);
    Error *error = NULL;
    FOR_EACH (library, candidates)
        if (!loaded.version)
            error = load(*library, &loaded);
    warn_if_incomplete(loaded);
    *info = loaded;
    return error;
}
