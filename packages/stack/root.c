#include "packages/stack/root.h"

#include "support/file.h"
#include "support/limits.h"
#include "support/path.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As in Linux. */
enum { MOST_LINKS = 40 };

static Str real_path(const char *path) {
    AUTO_FREE char *real = realpath(path, NULL);
    return str_intern(real);
}

static Str resolve(Str root, const char *rest, bool must_exist) {
    AUTO(text_free) Text done = {0};
    text_add(&done, root && !str_equal(root, "/") ? root : "");
    size_t top = done.length;
    for (unsigned links = 0; *(rest += strspn(rest, "/"));) {
        size_t length = strcspn(rest, "/"), parent = done.length;
        const char *name = rest;
        rest += length;
        if (length <= 2 && strspn(name, ".") == length) {
            if (length == 2 && done.length > top)
                text_truncate(&done, (size_t)(strrchr(done.bytes, '/') - done.bytes));
            continue;
        }
        text_printf(&done, "/%.*s", (int)length, name);
        struct stat status;
        bool exists = lstat(done.bytes, &status) == 0;
        if (!exists && (must_exist || done.length >= PATH_MAX))
            return NULL;
        if (!exists || !S_ISLNK(status.st_mode))
            continue;
        char target[PATH_MAX];
        ssize_t size = readlink(done.bytes, target, sizeof target);
        if (size <= 0 || ++links > MOST_LINKS)
            return NULL;
        rest = str_format("%.*s%s", (int)size, target, rest);
        text_truncate(&done, *target == '/' ? top : parent);
    }
    return done.length ? text_intern(&done) : str_intern("/");
}

Str root_resolve(Str root, const char *path) {
    return resolve(root, path, true);
}

Str root_resolve_new(Str root, const char *path) {
    return resolve(root, path, false);
}

Str root_follow(Str root, const char *path) {
    const char *inside = !root ? NULL : str_equal(path, root) ? "" : path_below(path, root);
    if (inside)
        return root_resolve(root, inside);
    Str real = real_path(path);
    return real && (!root || path_below(real, root)) ? real : NULL;
}

Str root_inner_path(Str root, Str path) {
    const char *inside = root ? path_below(path, root) : NULL;
    return inside ? str_format("/%s", inside) : path;
}

bool root_read(Str root, const char *folder, const char *name, Text *content) {
    Str path = *name ? path_join(folder, name) : folder;
    path = root ? root_follow(root, path) : path;
    text_truncate(content, 0);
    return path && file_is_regular(path) && !file_read_text(path, content);
}

void root_expand(Str root, Str folder, const char *pattern, StrVec *found) {
    if (!*pattern) {
        if (!str_vec_contains(found, folder))
            VEC_PUSH(found, folder);
        return;
    }
    Str first = str_before(pattern, "/");
    pattern += str_length(first) + (pattern[str_length(first)] == '/');
    AUTO_VEC StrVec names = {0};
    if (strchr(first, '*'))
        folder_list(folder, &names);
    else
        VEC_PUSH(&names, first);
    FOR_EACH (name, names) {
        Str path = fnmatch(first, *name, 0) ? NULL : root_follow(root, path_join(folder, *name));
        if (path)
            root_expand(root, path, pattern, found);
    }
}

static bool has_entry(const StrVec *entries, const char *name) {
    return str_vec_contains(entries, str_intern(name));
}

void root_list_files(Str path, Str name, StrVec *files) {
    struct stat status;
    AUTO_VEC StrVec entries = {0};
    if (lstat(path, &status) != 0 || limit_is_exceeded(LIMIT_FILES, files->count))
        return;
    if (!S_ISDIR(status.st_mode))
        VEC_PUSH(files, name);
    else if (!folder_list(path, &entries) || has_entry(&entries, "pyvenv.cfg") ||
             has_entry(&entries, "conda-meta"))
        return;
    FOR_EACH (entry, entries)
        if (!word_in(*entry, ".git .hg .svn __pycache__"))
            root_list_files(path_join(path, *entry), path_join(name, *entry), files);
}
