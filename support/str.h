/*
 * Interned strings. Equal text gives the same pointer for the life of the process, so a Str is
 * compared with ==, used as a Map key and never freed. NULL means "none". Not thread-safe:
 * parallel work runs in processes (support/workers.h).
 */
#pragma once

#include "support/arena.h"
#include "support/memory.h"
#include "support/vec.h"

#include <stdbool.h>
#include <stddef.h>

typedef const char *Str;
typedef VEC(Str) StrVec;

/* A borrowed list. The items usually belong to an arena. */
typedef struct StrList {
    const Str *items;
    size_t count;
} StrList;

#define LIST_OF(vec) ((StrList){(vec).items, (vec).count})

/* NULL stays NULL. */
Str str_intern(const char *text);
__attribute__((returns_nonnull)) Str str_intern_n(const char *text, size_t length);
__attribute__((returns_nonnull)) PRINTF_LIKE(1) Str str_format(const char *format, ...);

/* Looks up text without interning it; NULL if it is not interned. For probing maps with raw
 * text. */
Str str_find(const char *text, size_t length);

/* Starts loading what interning this text will read. Worth it ahead of a run of strings that are
 * seldom used. */
void str_prefetch(const char *text, size_t length);

/* The bytes that interning would have taken so far if no text had been repeated. The difference of
 * two readings bounds the time and memory spent between them, whatever was interned before. */
size_t str_work(void);

/* Constant time; for interned strings only. */
size_t str_length(Str str);

/* Sorts bytewise and drops repeats. */
void str_sort_unique(StrVec *strings);
bool str_vec_contains(const StrVec *strings, Str wanted);

/* Whether one of the shell patterns matches. */
bool str_vec_matches(const StrVec *patterns, const char *text);

/* A copy that lives as long as the arena. */
StrList str_vec_keep(const StrVec *strings, Arena *arena);

/* The functions below take any C string, interned or not. */

/* Bytewise order, with NULL first. */
int str_compare(const char *left, const char *right);
bool str_equal(const char *left, const char *right);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

size_t shared_prefix_length(const char *left, const char *right);
size_t count_char(const char *text, char wanted);

/* The prefix of `text` before the first character that is in `stops`; all of `text` if none is. */
__attribute__((returns_nonnull)) Str str_before(const char *text, const char *stops);

/* Without the white space at either end. */
__attribute__((returns_nonnull)) Str str_trimmed(const char *start, const char *end);

/* These change ASCII letters only. */
__attribute__((returns_nonnull)) Str str_lower(const char *text);
__attribute__((returns_nonnull)) Str str_upper(const char *text);

/* Whether `word` is one of the space-separated `words`. */
bool word_in(const char *word, const char *words);

/* Whether `name` stands in `text` as a whole identifier. `text` may be NULL. */
bool has_identifier(const char *text, const char *name);

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static inline bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static inline bool is_letter(char c) {
    return is_lower(c) || is_upper(c);
}

/* Bytes past ASCII count, since C, C++ and Python all allow such letters in names. */
static inline bool is_identifier_start(char c) {
    return is_letter(c) || c == '_' || (unsigned char)c >= 0x80;
}

static inline bool is_identifier_char(char c) {
    return is_identifier_start(c) || is_digit(c);
}

/* The length of the run of identifier characters that `text` starts with. */
static inline size_t identifier_length(const char *text) {
    size_t length = 0;
    while (is_identifier_char(text[length]))
        length++;
    return length;
}

bool is_identifier(const char *text);
