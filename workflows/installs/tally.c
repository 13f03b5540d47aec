#include "workflows/installs/tally.h"

#include "support/path.h"
#include "support/path_pattern.h"

#include <string.h>

static Str siblings_pattern(Str name) {
    return path_join(path_dirname(name), str_format("*%s", path_extension(name)));
}

void tally_add(Map *counts, Str name) {
    ++*map_counter(counts, siblings_pattern(name));
    for (; !str_equal(name, "."); name = path_dirname(name))
        ++*map_counter(counts, name);
}

bool tally_is_all_public(const Tally *tally, Str folder) {
    return map_number(&tally->all, folder) == map_number(&tally->public, folder);
}

Str tally_pattern(const Tally *tally, Str name) {
    Str widest = name;
    while (strchr(widest, '/') && tally_is_all_public(tally, path_dirname(widest)))
        widest = path_dirname(widest);
    if (has_wildcard(name))
        return name;
    if (widest != name && map_number(&tally->public, widest) > 1)
        return path_join(widest, "**");
    Str siblings = siblings_pattern(name);
    return strchr(name, '/') && *path_extension(name) && tally_is_all_public(tally, siblings) &&
                   map_number(&tally->public, siblings) > 1
               ? siblings
               : name;
}

void tally_free(Tally *tally) {
    map_free(&tally->all);
    map_free(&tally->public);
}
