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
