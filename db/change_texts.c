#include "db/change_texts.h"

#include "db/names.h"
#include "db/pool.h"

#include <string.h>

/* The views know these too. */
enum { NAME_MARK = 1, LEAF_MARK = 2 };
static const char marks[] = {NAME_MARK, LEAF_MARK, 0};

/* Long declarations share their parameters. A short one is not worth cutting. */
static RowId store(Db *db, const char *text) {
    enum { SHORTEST_CUT = 80 };
    return text && strlen(text) >= SHORTEST_CUT ? pool_text(db, text, ", ")
                                                : pool_piece(db, str_intern(text));
}

RowId change_text_store(Db *db, Str name, Str text) {
    const char *leaf = name ? name_leaf(name) : "";
    if (!text || !is_identifier_start(*leaf) || strpbrk(text, marks) || strpbrk(name, marks))
        return store(db, text);
    const char *whole = strstr(text, name), *at = whole ? whole : strstr(text, leaf);
    if (!at)
        return store(db, text);
    AUTO(text_free) Text marked = {0};
    text_add_n(&marked, text, (size_t)(at - text));
    text_add_char(&marked, whole ? NAME_MARK : LEAF_MARK);
    text_add(&marked, at + strlen(whole ? name : leaf));
    return -store(db, text_string(&marked));
}

Str change_text_load(Db *db, Str name, RowId id) {
    Str text = pool_text_of(db, id_magnitude(id));
    const char *mark = id < 0 && text ? strpbrk(text, marks) : NULL;
    if (!mark)
        return text;
    AUTO(text_free) Text whole = {0};
    text_add_n(&whole, text, (size_t)(mark - text));
    text_add(&whole, *mark == NAME_MARK ? name : name_leaf(name));
    text_add(&whole, mark + 1);
    return text_intern(&whole);
}
