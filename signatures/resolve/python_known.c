#include "signatures/resolve/python_known.h"

#include "support/word_table.h"

const Map *known_base_attributes(Str path) {
    const WordRow *row = word_table_row("python/bases.txt", path);
    return row ? &row->set : NULL;
}

bool python_base_is_marker(Str path) {
    const Map *known = known_base_attributes(path);
    return known && known->count <= 1;
}

bool python_base_includes(Str path, Str base) {
    return word_row_matches(word_table_row("python/subclasses.txt", base), path);
}

bool python_is_standard(Str path) {
    return word_row_has(word_table_row("python/standard-library.txt", "modules"),
                        str_before(path, "."));
}

bool python_is_builtin(Str name) {
    return word_row_has(word_table_row("python/standard-library.txt", "builtins"), name);
}
