#include "db/columns.h"

#include <string.h>

unsigned known_name(Db *db, const char *const *names, size_t count, const char *name) {
    int index = name ? name_index(names, count, name) : -1;
    if (index < 0)
        db_fail(db, "unknown word '%s': damaged, or written by a newer sigtrail", name ? name : "");
    return index < 0 ? 0 : (unsigned)index;
}

bool try_known_name(Db *db, const char *const *names, size_t count, const char *word,
                    unsigned *index) {
    int found = word ? name_index(names, count, word) : -1;
    if (found < 0 && !str_vec_contains(&db->unknown_words, str_intern(word ? word : "")))
        VEC_PUSH(&db->unknown_words, str_intern(word ? word : ""));
    *index = found < 0 ? 0 : (unsigned)found;
    return found >= 0;
}

RowId space_store(Db *db, const char *word) {
    size_t *id = map_counter(&db->known.space_ids, str_intern(word));
    if (!*id)
        *id = (size_t)SQL_NUMBER(db, "SELECT id FROM spaces WHERE word = ?", SQL_TEXT(word));
    if (!*id) {
        *id = (size_t)SQL_INSERT(db, "INSERT INTO spaces VALUES(NULL, ?)", SQL_TEXT(word));
        map_free(&db->known.spaces);
    }
    return (RowId)*id;
}

const char *row_space(const Rows *rows, int column) {
    Db *db = rows->db;
    if (!db->known.spaces.count) {
        AUTO(rows_close) Rows all = SQL_QUERY(db, "SELECT id, word FROM spaces WHERE id > 0");
        while (rows_next(&all))
            map_slot(&db->known.spaces, (uintptr_t)row_number(&all, 0))->constant =
                row_str(&all, 1);
    }
    const MapValue *word = map_find_id(&db->known.spaces, row_number(rows, column));
    return word && word->constant ? word->constant : "";
}

Str words_from_bits(const char *const *names, uint64_t bits) {
    AUTO(text_free) Text words = {0};
    for (; bits; bits >>= 1, names++)
        if (bits & 1)
            text_printf(&words, "%s%s", words.length ? " " : "", *names);
    return text_intern(&words);
}

uint64_t bits_from_words(const char *const *names, size_t count, const char *words) {
    uint64_t bits = 0;
    for (size_t bit = 0; *words && bit < count; bit++)
        if (word_in(names[bit], words))
            bits |= (uint64_t)1 << bit;
    return bits;
}

void pack_string(Text *packed, const char *string) {
    text_add_char(packed, string ? '+' : '-');
    text_add(packed, string ? string : "");
    text_add_char(packed, '\0');
}

StrList row_strings(const Rows *rows, int column, Arena *arena) {
    AUTO_VEC StrVec strings = {0};
    const char *at = row_bytes(rows, column);
    for (const char *end = at + row_size(rows, column); at < end; at += strlen(at) + 1)
        VEC_PUSH(&strings, *at == '+' ? str_intern(at + 1) : NULL);
    return str_vec_keep(&strings, arena);
}

void id_list_add(Text *list, RowId id) {
    char digits[sizeof "[9223372036854775807]"], *end = digits + sizeof digits, *at = end;
    *--at = ']';
    do
        *--at = (char)('0' + id % 10);
    while (id /= 10);
    *--at = list->length ? ',' : '[';
    text_truncate(list, list->length - (list->length > 0));
    text_add_n(list, at, (size_t)(end - at));
}

void row_ids(const Rows *rows, int column, RowIdVec *ids) {
    const char *at = row_blob(rows, column);
    uint64_t id = 0;
    for (size_t i = 1, size = row_size(rows, column); i < size; i++) {
        if (is_digit(at[i])) {
            id = id * 10 + (uint64_t)(at[i] - '0');
        } else {
            VEC_PUSH(ids, (RowId)id);
            id = 0;
        }
    }
}
