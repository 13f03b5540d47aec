/* Python's keywords and operators, and how tightly they bind. */
#pragma once

#include "support/chunk.h"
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

enum { PY_TOKEN_SLOT_BITS = 9 };

typedef struct PyTokenTable {
    uint64_t keys[TOKEN_COUNT];
    uint8_t slots[1 << PY_TOKEN_SLOT_BITS];
    uint8_t by_character[256]; /* the operators of one character */
} PyTokenTable;

/* Filled by py_tokens_prepare, which must precede any lookup. */
extern PyTokenTable py_token_table;
void py_tokens_prepare(void);

/* No spelling is longer than eight bytes, so each packs into a number. Longer text gives 0. */
static inline uint64_t py_token_key(const char *text, size_t length) {
    Chunk spelling = chunk_prefix(text, length > sizeof(uint64_t) ? 0 : (unsigned)length);
    uint64_t key;
    memcpy(&key, &spelling, sizeof key);
    return le64toh(key);
}

/* The multiplier gives each token a slot of its own. If a new one clashes, try other odd numbers.
 */
static inline uint8_t *py_token_slot(uint64_t key) {
    return &py_token_table.slots[key * 0x4E3D4D0F51DD5D5DU >> (64 - PY_TOKEN_SLOT_BITS)];
}

/* The keyword or operator with this spelling; else TOKEN_INVALID. */
static inline PyToken py_token_find(const char *text, size_t length) {
    uint64_t key = py_token_key(text, length);
    PyToken token = *py_token_slot(key);
    return py_token_table.keys[token] == key ? token : TOKEN_INVALID;
}

/* For keywords and operators only. */
Str py_token_spelling(PyToken token);

extern const uint8_t py_token_levels[TOKEN_COUNT];

static inline PyLevel py_token_level(PyToken token) {
    return py_token_levels[token];
}
