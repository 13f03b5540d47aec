#include "signatures/resolve/python_known.h"

#include "signatures/model/python/path.h"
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

/* The rows of the table, by minor version: what each Python drops, and what it adds. */
enum { OLDEST_MINOR = 7, MINOR_COUNT = 32 };

static const WordRow *changes_in(unsigned minor, bool added) {
    static const WordRow *rows[MINOR_COUNT][2];
    for (unsigned i = rows[OLDEST_MINOR][0] ? MINOR_COUNT : OLDEST_MINOR; i < MINOR_COUNT; i++)
        for (int side = 0; side < 2; side++)
            rows[i][side] =
                word_table_row("python/standard-changes.txt", str_format("%c3.%u", "-+"[side], i));
    return rows[minor][added];
}

/* The last change up to that version decides; without one, the first change after it. */
static StandardChange change_of(Str path, unsigned asked) {
    StandardChange change = {0};
    for (unsigned minor = OLDEST_MINOR; minor < MINOR_COUNT && changes_in(minor, true); minor++)
        for (int added = 0; added < 2; added++)
            if (map_has(&changes_in(minor, added)->set, path) && (minor <= asked || !change.path))
                change = (StandardChange){path, minor, (minor <= asked) != added};
    return change;
}

StandardChange python_standard_change(Str path, unsigned minor) {
    Str parent = python_parent(path);
    if (str_equal(parent, "os.path")) {
        StandardChange change =
            change_of(python_join(str_intern("posixpath"), python_leaf(path)), minor);
        change.path = change.path ? path : NULL;
        return change;
    }
    StandardChange outer = parent ? python_standard_change(parent, minor) : (StandardChange){0};
    return outer.is_lacking ? outer : change_of(path, minor);
}

bool python_is_of_other_system(Str module) {
    return word_row_has(word_table_row("python/standard-library.txt", "other-systems"),
                        python_top(module));
}

bool python_is_packaged_apart(Str module) {
    return word_row_has(word_table_row("python/standard-library.txt", "packaged-apart"),
                        python_top(module));
}

Str python_module_provider(Str module) {
    const WordRow *row = word_table_row("python/providers.txt", module);
    return row ? row->words.items[0] : NULL;
}
