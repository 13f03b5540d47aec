#include "support/path_pattern.h"

#include "support/file.h"
#include "support/path.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

bool has_wildcard(const char *text) {
    return strpbrk(text, "*?[") != NULL;
}

static const char *after_first_name(const char *path) {
    path += strcspn(path, "/");
    return path + strspn(path, "/");
}

/* What must fit after the folders that a leading "**" stands for. Of "**.h" that is "*.h". */
static const char *after_any_folders(const char *pattern) {
    while (starts_with(pattern, "**"))
        pattern = pattern[2] == '/' || !pattern[2] ? after_first_name(pattern) : pattern + 1;
    return pattern;
}

static bool fits(const char *pattern, const char *path, bool may_go_on) {
    if (starts_with(pattern, "**")) {
        const char *rest = after_any_folders(pattern);
        for (; *path && *rest && !may_go_on; path = after_first_name(path))
            if (fits(rest, path, false))
                return true;
        return !*rest || may_go_on;
    }
    if (!*pattern || !*path)
        return !*path && (!*pattern || may_go_on);
    Str wanted = str_before(pattern, "/"), name = str_before(path, "/");
    return (wanted == name || fnmatch(wanted, name, 0) == 0) &&
           fits(after_first_name(pattern), after_first_name(path), may_go_on);
}

bool pattern_matches(const char *pattern, const char *path) {
    return fits(pattern, path, false);
}

bool pattern_leads_into(const char *pattern, const char *folder) {
    return fits(pattern, folder, true);
}

Str pattern_base(const char *pattern) {
    const char *slash = memrchr(pattern, '/', strcspn(pattern, "*?["));
    return str_intern_n(pattern, !slash ? 0 : slash == pattern ? 1 : (size_t)(slash - pattern));
}

static void expand(const char *root, Str done, const char *pattern, StrVec *found) {
    Str joined = path_from(root, done), path = *joined ? joined : ".";
    if (!*pattern) {
        if (file_exists(path))
            VEC_PUSH(found, *done ? done : str_intern("."));
        return;
    }
    Str wanted = str_before(pattern, "/");
    bool is_deep = starts_with(wanted, "**");
    if (is_deep)
        expand(root, done, after_any_folders(pattern), found);
    else if (!has_wildcard(wanted) || file_exists(path_join(path, wanted)))
        expand(root, path_join(done, wanted), after_first_name(pattern), found);
    AUTO_VEC StrVec entries = {0};
    if (!has_wildcard(wanted) || (is_deep && !*after_any_folders(pattern)) ||
        !folder_list(path, &entries))
        return;
    FOR_EACH (entry, entries) {
        struct stat status;
        if (!is_deep && fnmatch(wanted, *entry, FNM_PERIOD) == 0)
            expand(root, path_join(done, *entry), after_first_name(pattern), found);
        else if (is_deep && **entry != '.' && lstat(path_join(path, *entry), &status) == 0 &&
                 S_ISDIR(status.st_mode))
            expand(root, path_join(done, *entry), pattern, found);
    }
}

StrVec pattern_expand(const char *root, const char *pattern) {
    StrVec all = {0}, found = {0};
    expand(root, str_intern(*pattern == '/' ? "/" : ""), pattern + strspn(pattern, "/"), &all);
    str_sort_unique(&all);
    FOR_EACH (path, all)
        if (!ends_with(pattern, "/") || file_is_folder(path_from(root, *path)))
            VEC_PUSH(&found, *path);
    VEC_FREE(&all);
    return found;
}
