#include "analyzer/headers/allowlist.h"

#include "packages/file_kind.h"
#include "support/limits.h"
#include "support/path.h"

#include <stdlib.h>
#include <sys/stat.h>

void allowlist_add(Allowlist *allowlist, const char *folder, bool is_whole) {
    AUTO_FREE char *real = realpath(folder, NULL);
    if (!real)
        return;
    Area added = {str_intern(real), is_whole};
    FOR_EACH (area, *allowlist)
        if (area->folder == added.folder && area->is_whole >= is_whole)
            return;
    VEC_PUSH(allowlist, added);
}

StrVec environment_include_folders(void) {
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    StrVec folders = {0};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        for (const char *at = getenv(variables[i]); at && *at; at += *at == ':') {
            VEC_PUSH(&folders, str_before(at, ":"));
            at += str_length(VEC_LAST(folders));
        }
    return folders;
}

static const char *const system_folders[] = {"/usr", "/opt/rh", "/nix/store"};

bool overlaps_system_folder(const char *folder) {
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        if (str_equal(folder, system_folders[i]) || path_below(folder, system_folders[i]) ||
            path_below(system_folders[i], folder))
            return true;
    return false;
}

void allowlist_add_system(Allowlist *allowlist, const char *resource_folder) {
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        allowlist_add(allowlist, system_folders[i], false);
    if (resource_folder) /* PREFIX/lib/clang/VERSION */
        allowlist_add(allowlist, path_join(resource_folder, "../../.."), false);
    AUTO_VEC StrVec named = environment_include_folders();
    FOR_EACH (folder, named)
        allowlist_add(allowlist, *folder, false);
}

/* A symlink inside an allowed folder may point out of it, unless the path continues with "..". */
static bool is_reached_by_link(const Allowlist *allowlist, const char *path) {
    do {
        path = path_dirname(path);
        AUTO_FREE char *real = realpath(path, NULL);
        FOR_EACH (area, *allowlist)
            if (real && (str_equal(real, area->folder) || path_below(real, area->folder)))
                return true;
    } while (!word_in(path, ". /") && !str_equal(path_basename(path), ".."));
    return false;
}

bool allowlist_holds(const Allowlist *allowlist, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        limit_is_exceeded(LIMIT_SOURCE_MB, (uint64_t)status.st_size))
        return false;
    AUTO_FREE char *real = realpath(path, NULL);
    if (!real)
        return false;
    bool is_includable = named_like_includable(real);
    FOR_EACH (area, *allowlist) {
        const char *below = path_below(real, area->folder);
        if (below && (is_includable || (area->is_whole && !path_is_hidden(below))))
            return true;
    }
    return is_includable && is_reached_by_link(allowlist, path);
}
