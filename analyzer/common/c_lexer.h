/* Splits C and C++ text into tokens without preprocessing it. */
#pragma once

#include "support/str.h"

#include <stdint.h>
#include <string.h>

typedef enum CTokenKind {
    C_END,
    C_NEWLINE,   /* only at the end of a directive */
    C_DIRECTIVE, /* the # that starts a directive */
    C_IDENTIFIER,
    C_NUMBER,
    C_STRING,     /* a string or character literal */
    C_PUNCTUATOR, /* one character, or :: ## ... -> */
} CTokenKind;

typedef struct CToken {
    CTokenKind kind;
    const char *start;
    size_t length;
} CToken;

/* Set `at` to NUL-terminated text. Set `in_directive` if that text starts inside a directive. */
typedef struct CLexer {
    const char *at;
    bool in_directive;
} CLexer;

CToken c_lexer_next(CLexer *lexer);

/* The tokens up to `end` (NULL: the end of the directive) with normalised spacing, so that
 * reformatted code compares equal. NULL if there are no tokens. */
Str c_tokens_respace(CLexer *lexer, const char *end);

/* Adds the lexer's latest token to a hash that spacing, comments and line ends do not affect. */
uint64_t c_token_hash(const CLexer *lexer, CToken token, uint64_t hash);
uint64_t c_text_hash(const char *text);

static inline bool c_token_is(CToken token, const char *text) {
    return *token.start == *text && strlen(text) == token.length &&
           memcmp(token.start, text, token.length) == 0;
}

/* Whether the token is one of the space-separated `words`. */
bool c_token_in(CToken token, const char *words);

static inline Str c_token_text(CToken token) {
    return str_intern_n(token.start, token.length);
}

static inline bool c_token_ends_line(CToken token) {
    return token.kind == C_NEWLINE || token.kind == C_END;
}
