/* Python's keywords and operators, and how tightly they bind. */
#pragma once

#include "support/str.h"

typedef enum PyLevel {
    LEVEL_NONE, /* not an infix operator */
    LEVEL_NAMED,
    LEVEL_TEST,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARISON,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_TERM,
    LEVEL_FACTOR,
    LEVEL_POWER,
    LEVEL_AWAIT,
    LEVEL_PRIMARY,
} PyLevel;

/* X(name, spelling, level after an operand) */
// clang-format off
#define PY_FIXED_TOKENS(X)                                                                         \
    X(FALSE, "False", NONE)       X(NONE, "None", NONE)           X(TRUE, "True", NONE)            \
    X(AND, "and", AND)            X(AS, "as", NONE)               X(ASSERT, "assert", NONE)        \
    X(ASYNC, "async", NONE)       X(AWAIT, "await", NONE)         X(BREAK, "break", NONE)          \
    X(CLASS, "class", NONE)       X(CONTINUE, "continue", NONE)   X(DEF, "def", NONE)              \
    X(DEL, "del", NONE)           X(ELIF, "elif", NONE)           X(ELSE, "else", NONE)            \
    X(EXCEPT, "except", NONE)     X(FINALLY, "finally", NONE)     X(FOR, "for", NONE)              \
    X(FROM, "from", NONE)         X(GLOBAL, "global", NONE)       X(IF, "if", TEST)                \
    X(IMPORT, "import", NONE)     X(IN, "in", COMPARISON)         X(IS, "is", COMPARISON)          \
    X(LAMBDA, "lambda", NONE)     X(NONLOCAL, "nonlocal", NONE)   X(NOT, "not", COMPARISON)        \
    X(OR, "or", OR)               X(PASS, "pass", NONE)           X(RAISE, "raise", NONE)          \
    X(RETURN, "return", NONE)     X(TRY, "try", NONE)             X(WHILE, "while", NONE)          \
    X(WITH, "with", NONE)         X(YIELD, "yield", NONE)                                          \
    X(OPEN_PAREN, "(", PRIMARY)   X(OPEN_SQUARE, "[", PRIMARY)    X(OPEN_BRACE, "{", NONE)         \
    X(CLOSE_PAREN, ")", NONE)     X(CLOSE_SQUARE, "]", NONE)      X(CLOSE_BRACE, "}", NONE)        \
    X(DOT, ".", PRIMARY)          X(COMMA, ",", NONE)             X(COLON, ":", NONE)              \
    X(SEMICOLON, ";", NONE)       X(ASSIGN, "=", NONE)            X(WALRUS, ":=", NAMED)           \
    X(ARROW, "->", NONE)          X(ELLIPSIS, "...", NONE)        X(BANG, "!", NONE)               \
    X(LESS, "<", COMPARISON)      X(AT_MOST, "<=", COMPARISON)    X(EQUAL, "==", COMPARISON)       \
    X(GREATER, ">", COMPARISON)   X(AT_LEAST, ">=", COMPARISON)   X(UNEQUAL, "!=", COMPARISON)     \
    X(BAR, "|", BIT_OR)           X(CARET, "^", BIT_XOR)          X(AMPERSAND, "&", BIT_AND)       \
    X(SHIFT_LEFT, "<<", SHIFT)    X(SHIFT_RIGHT, ">>", SHIFT)     X(TILDE, "~", NONE)              \
    X(PLUS, "+", SUM)             X(MINUS, "-", SUM)              X(STAR, "*", TERM)               \
    X(SLASH, "/", TERM)           X(DOUBLE_SLASH, "//", TERM)     X(PERCENT, "%", TERM)            \
    X(AT, "@", TERM)              X(DOUBLE_STAR, "**", POWER)
// clang-format on

typedef enum PyToken {
    TOKEN_INVALID,
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_AUGMENT, /* += and the other augmented assignments */
#define X(name, spelling, level) TOKEN_##name,
    PY_FIXED_TOKENS(X)
#undef X
        TOKEN_COUNT
} PyToken;

/* The keyword or operator with this spelling; else TOKEN_INVALID. */
PyToken py_token_find(const char *text, size_t length);

/* For keywords and operators only. */
Str py_token_spelling(PyToken token);

PyLevel py_token_level(PyToken token);
