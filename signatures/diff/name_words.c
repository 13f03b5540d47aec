#include "signatures/diff/name_words.h"

#include "support/text.h"

static bool word_ends_before(const char *at) {
    return !is_letter(*at) || (is_upper(*at) && (is_lower(at[-1]) || is_lower(at[1])));
}

bool name_has_word(const char *name, const char *words) {
    while (*name) {
        if (!is_letter(*name)) {
            name++;
            continue;
        }
        char word[32];
        size_t length = 0;
        do {
            if (length < sizeof word - 1)
                word[length++] = (char)(*name | 0x20);
        } while (!word_ends_before(++name));
        word[length] = '\0';
        if (word_in(word, words))
            return true;
    }
    return false;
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
