#include "db/history/python/paths.h"

#include <string.h>

static bool has_private_part(Str path) {
    for (const char *part = path; *part; part += *part == '.') {
        size_t length = strcspn(part, ".");
        bool is_special =
            length > 4 && starts_with(part, "__") && starts_with(part + length - 2, "__");
        if (*part == '_' && !is_special)
            return true;
        part += length;
    }
    return false;
}

bool python_path_is_public(Lookup *lookup, const StoredRelease *release, Str path) {
    if (has_private_part(path))
        return false;
    for (; path; path = python_parent(path)) {
        const Entity *stored = lookup_find(lookup, release, SPACE_PYTHON, path, NULL);
        if (!stored)
            stored = lookup_find(lookup, release, SPACE_PYTHON, path, module_scope());
        if (stored)
            return !HAS(stored, PRIVATE) && !HAS(stored, PRIVATE_PATH);
    }
    return false;
}

bool python_path_is_better(Lookup *lookup, const StoredRelease *release, Str path, Str other) {
    int order = ORDER_OF(python_path_is_public(lookup, release, other),
                         python_path_is_public(lookup, release, path));
    return order ? order < 0 : python_path_is_shorter(path, other);
}

static void add_paths(Lookup *lookup, const StoredRelease *release, Str home, StrVec *paths) {
    Str parent = python_parent(home);
    if (parent && python_class(lookup_python(lookup, release), parent)) {
        add_paths(lookup, release, parent, paths);
        FOR_EACH (path, *paths)
            *path = python_join(*path, python_leaf(home));
    } else {
        VEC_PUSH(paths, home);
    }
    StrList aliases = lookup_children(lookup, home);
    FOR_EACH (name, aliases) {
        const Entity *alias = lookup_find(lookup, release, SPACE_PYTHON, *name, NULL);
        if (alias && alias->kind == ENTITY_ALIAS && alias->target == home &&
            !str_vec_contains(paths, *name))
            VEC_PUSH(paths, *name);
    }
}

void python_import_paths(Lookup *lookup, const StoredRelease *release, Str home, StrVec *paths) {
    add_paths(lookup, release, home, paths);
    for (size_t i = 1; i < paths->count; i++) {
        Str path = paths->items[i];
        size_t at = i;
        for (; at && python_path_is_better(lookup, release, path, paths->items[at - 1]); at--)
            paths->items[at] = paths->items[at - 1];
        paths->items[at] = path;
    }
}

const char *python_qualified_name(Lookup *lookup, const StoredRelease *release, Str home) {
    Str module = python_parent(home);
    while (module && python_class(lookup_python(lookup, release), module))
        module = python_parent(module);
    return module ? home + str_length(module) + 1 : home;
}
