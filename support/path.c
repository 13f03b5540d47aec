#include "support/path.h"

#include "support/text.h"

#include <string.h>

const char *path_basename(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

Str path_dirname(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return str_intern(".");
    return str_intern_n(path, slash == path ? 1 : (size_t)(slash - path));
}

Str path_join(const char *folder, const char *name) {
    if (!*folder || str_equal(folder, "."))
        return str_intern(name);
    return str_format("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
}

Str path_from(const char *folder, const char *path) {
    return *path == '/' ? str_intern(path) : path_join(folder, path);
}

Str path_normalize(const char *path) {
    AUTO(text_free) Text clean = {0};
    bool absolute = *path == '/';
    size_t removable = 0;
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        bool parent = length == 2 && starts_with(path, "..");
        if (parent && removable) {
            text_truncate(&clean, (size_t)(strrchr(text_string(&clean), '/') - clean.bytes));
            removable--;
        } else if (length && !(length == 1 && *path == '.') && !(parent && absolute)) {
            text_add_char(&clean, '/');
            text_add_n(&clean, path, length);
            removable += !parent;
        }
    }
    if (!clean.length)
        return str_intern(absolute ? "/" : ".");
    return str_intern(clean.bytes + !absolute);
}

const char *path_below(const char *path, const char *folder) {
    if (!starts_with(path, folder))
        return NULL;
    const char *rest = path + strlen(folder);
    if (ends_with(folder, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_basename(path), '.');
    return dot ? dot : "";
}

Str path_stem(const char *path) {
    return str_before(path_basename(path), ".");
}

Str path_confine(const char *path) {
    return str_intern(path_normalize(str_format("/%s", path)) + 1);
}

bool path_is_hidden(const char *path) {
    return *path == '.' || strstr(path, "/.");
}

bool path_has_folder(const char *path, const char *names) {
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1)
        if (word_in(str_intern_n(path, (size_t)(slash - path)), names))
            return true;
    return false;
}
