/* Looks around in a run of C or C++ tokens. Any index may be past either end. */
#pragma once

#include "consumers/c/sources.h"

/* Bounds on looking around, so that unbalanced or generated text stays cheap. */
enum { LONGEST_TEMPLATE = 100, LONGEST_CALL = 2000, LONGEST_NAME = 32 };

#define C_QUALIFIERS "const volatile restrict __restrict __restrict__"

/* Whether the word is one of the space-separated `choices`. */
static inline bool c_word_in(CWordList words, size_t index, const char *choices) {
    return index < words.count && word_in(words.items[index].text, choices);
}

/* An identifier that does not start a statement or an operation. */
bool c_word_is_name(CWordList words, size_t index);

/* The index after the angle brackets that open at `at`; `at` itself if there are none. */
size_t c_skip_angles(CWordList words, size_t at);

/*
 * The index of the comma, semicolon or closing bracket that ends the expression at `first`.
 * SIZE_MAX if that depends on the preprocessor, or is too far away.
 */
size_t c_expression_end(CWordList words, size_t first);
