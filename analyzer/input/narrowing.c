#include "analyzer/input/narrowing.h"

#include "support/path.h"

const char *narrowed_name(StrList paths, const char *name) {
    const char *shortest = paths.count ? NULL : name;
    FOR_EACH (path, paths) {
        Str folder = path_confine(*path);
        const char *rest = !*folder                  ? name
                           : str_equal(folder, name) ? path_basename(name)
                                                     : path_below(name, folder);
        if (rest && (!shortest || rest > shortest))
            shortest = rest;
    }
    return shortest;
}
