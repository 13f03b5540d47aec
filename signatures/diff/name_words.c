#include "signatures/diff/name_words.h"

#include "support/text.h"
#include "support/word_table.h"

#include <string.h>

static bool word_ends_before(const char *at) {
    return !is_letter(*at) || (is_upper(*at) && (is_lower(at[-1]) || is_lower(at[1])));
}

Str name_next_word(const char **name) {
    const char *at = *name ? *name : "";
    while (*at && !is_letter(*at))
        at++;
    char word[32];
    size_t length = 0;
    for (bool more = *at; more; more = !word_ends_before(++at))
        if (length < sizeof word)
            word[length++] = (char)(*at | 0x20);
    *name = at;
    return length ? str_intern_n(word, length) : NULL;
}

bool name_has_word(const char *name, const char *words) {
    for (Str word; (word = name_next_word(&name));)
        if (word_in(word, words))
            return true;
    return false;
}

static bool is_in_rows(Str word, const char *rows) {
    while (*rows) {
        Str key = str_before(rows, " ");
        if (word_row_has(word_table_row("native-idioms.txt", key), word))
            return true;
        rows += str_length(key);
        rows += *rows == ' ';
    }
    return false;
}

bool name_says(const char *name, const char *rows) {
    for (Str word; (word = name_next_word(&name));)
        if (is_in_rows(word, rows))
            return true;
    return false;
}

bool name_says_only(const char *name, const char *rows, const char *context) {
    for (Str word; (word = name_next_word(&name));)
        if (!is_in_rows(word, rows) && !(context && strcasestr(context, word)))
            return false;
    return true;
}

const char *name_last_word(const char *name) {
    const char *last = name;
    for (const char *at = name; *at; at++)
        if (at > name && is_letter(*at) && (!is_letter(at[-1]) || word_ends_before(at)))
            last = at;
    return last;
}

Str name_without_numbers(Str name) {
    AUTO(text_free) Text stem = {0};
    for (const char *at = name; *at; at++)
        if (!is_digit(*at) && *at != '.')
            text_add_char(&stem, *at);
    return text_intern(&stem);
}
