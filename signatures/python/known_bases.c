#include "signatures/python/known_bases.h"

#include "support/arena.h"
#include "support/embedded.h"

#include <string.h>

static Arena arena;
static Map by_path;

static void load(const char *at) {
    Map *attributes = NULL;
    bool in_paths = false;
    for (bool at_line_start = true; *at; at_line_start = *at++ == '\n') {
        size_t length = strcspn(at, *at == '#' ? "\n" : " :\n");
        if (length && *at != '#') {
            if (at_line_start) {
                attributes = arena_alloc(&arena, sizeof *attributes);
                in_paths = true;
            }
            if (in_paths)
                map_put(&by_path, str_intern_n(at, length), attributes);
            else if (attributes)
                map_add(attributes, str_intern_n(at, length));
        }
        at += length;
        in_paths &= *at != ':';
        if (!*at)
            break;
    }
}

const Map *known_base_attributes(Str path) {
    for (const EmbeddedFile *file = embedded_files; !by_path.count && file->name; file++)
        if (str_equal(file->name, "python/bases.txt"))
            load(file->content);
    return map_get(&by_path, path);
}

bool python_base_is_marker(Str path) {
    const Map *known = known_base_attributes(path);
    return known && known->count <= 1;
}
