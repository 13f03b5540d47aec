#include "support/str.h"

#include "support/chunk.h"
#include "support/text.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

Str str_intern(const char *text) {
    return text ? str_intern_n(text, strlen(text)) : NULL;
}

Str str_format(const char *format, ...) {
    static Text text;
    text_truncate(&text, 0);
    TEXT_PRINT_ARGUMENTS(&text, format);
    return text_intern(&text);
}

static int compare_items(const void *left, const void *right) {
    return str_compare(*(const Str *)left, *(const Str *)right);
}

void str_sort_unique(StrVec *strings) {
    VEC_SORT(strings, compare_items);
    size_t kept = 0;
    FOR_EACH (string, *strings)
        if (kept == 0 || *string != strings->items[kept - 1])
            strings->items[kept++] = *string;
    strings->count = kept;
}

bool has_identifier(const char *text, const char *name) {
    for (const char *at = text; at && (at = strstr(at, name)); at++)
        if ((at == text || !is_identifier_char(at[-1])) && !is_identifier_char(at[strlen(name)]))
            return true;
    return false;
}

bool str_vec_matches(const StrVec *patterns, const char *text) {
    FOR_EACH (pattern, *patterns) {
        /* fnmatch is slow, and a pattern's first letter usually decides. */
        if ((!is_letter(**pattern) || **pattern == *text) && fnmatch(*pattern, text, 0) == 0)
            return true;
    }
    return false;
}

bool str_vec_contains(const StrVec *strings, Str wanted) {
    FOR_EACH (string, *strings)
        if (*string == wanted)
            return true;
    return false;
}

StrList str_vec_keep(const StrVec *strings, Arena *arena) {
    return (StrList){arena_copy(arena, strings->items, strings->count * sizeof(Str)),
                     strings->count};
}

int str_compare(const char *left, const char *right) {
    if (left == right)
        return 0;
    if (!left || !right)
        return left ? 1 : -1;
    return strcmp(left, right);
}

/* Most texts differ in their first byte, which spares a call. */
bool str_equal(const char *left, const char *right) {
    return left == right || (left && right && *left == *right && strcmp(left, right) == 0);
}

bool starts_with(const char *text, const char *prefix) {
    return !*prefix || (*text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0);
}

bool ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

bool word_in(const char *word, const char *words) {
    for (const char *at = words; *word && (at = strchr(at, *word)); at++) {
        size_t length = at == words || at[-1] == ' ' ? shared_prefix_length(word, at) : 0;
        if (!word[length] && (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}

bool is_identifier(const char *text) {
    return is_identifier_start(*text) && !text[identifier_length(text)];
}

size_t shared_prefix_length(const char *left, const char *right) {
    size_t length = 0;
    while (left[length] && left[length] == right[length])
        length++;
    return length;
}

size_t count_char(const char *text, char wanted) {
    size_t count = 0;
    for (unsigned length = CHUNK_SIZE; length == CHUNK_SIZE; text += length) {
        Chunk chunk = chunk_of_text(text);
        length = marks_first(chunk == 0);
        count += (size_t)-marks_sum((chunk == (unsigned char)wanted) & marks_before(length));
    }
    return count;
}

Str str_before(const char *text, const char *stops) {
    bool is_single = *stops && !stops[1];
    return str_intern_n(text, is_single ? (size_t)(strchrnul(text, *stops) - text)
                                        : strcspn(text, stops));
}

Str str_trimmed(const char *start, const char *end) {
    while (start < end && strchr(" \t\r\n", *start))
        start++;
    while (start < end && strchr(" \t\r\n", end[-1]))
        end--;
    return str_intern_n(start, (size_t)(end - start));
}

Str str_lower(const char *text) {
    AUTO(text_free) Text lower = {0};
    for (; *text; text++)
        text_add_char(&lower, (char)(is_upper(*text) ? *text - 'A' + 'a' : *text));
    return text_intern(&lower);
}

Str str_upper(const char *text) {
    AUTO(text_free) Text upper = {0};
    for (; *text; text++)
        text_add_char(&upper, (char)(is_lower(*text) ? *text - 'a' + 'A' : *text));
    return text_intern(&upper);
}
