#include "packages/locations.h"

#include "packages/git/repository.h"
#include "support/path.h"

#include <stdlib.h>
#include <string.h>

static bool is_unpacked(const Inventory *inventory, Str path) {
    FOR_EACH (folder, inventory->scratch)
        if (path_below(path, *folder))
            return true;
    return false;
}

/* Of two paths that end in `name`, prefers the one under include/, then the shorter. */
static bool is_likelier(Str path, Str rival, Str name) {
    Str public_end = str_format("include/%s", name);
    if (ends_with(path, public_end) != ends_with(rival, public_end))
        return ends_with(path, public_end);
    return str_length(path) < str_length(rival);
}

void inventory_locate(const Inventory *inventory, Map *paths) {
    AUTO_FREE char *here = realpath(".", NULL);
    Str checkout = work_tree_top(".");
    const char *top = checkout ? checkout : here;
    FOR_EACH (file, inventory->files) {
        Str path = top ? str_intern(path_below(file->path, top)) : NULL;
        if (!path || is_unpacked(inventory, file->path))
            continue;
        for (const char *end = path; *end; end += strcspn(end, "/"), end += *end == '/') {
            Str name = str_intern(end), rival = map_get(paths, name);
            if (!rival || is_likelier(path, rival, name))
                map_put(paths, name, path);
        }
    }
}

Str locate_in_checkout(Str path) {
    Str top = path ? work_tree_top(".") : NULL;
    Str name = top ? work_tree_name(top, path) : NULL;
    return name && *name ? name : path;
}
