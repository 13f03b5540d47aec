/* Evaluates #if conditions when not every macro is known. */
#pragma once

#include "analyzer/common/c_lexer.h"

#include <stdint.h>

typedef struct CWord {
    CTokenKind kind;
    uint32_t line, region; /* in a consumer's source */
    Str text;
} CWord;

typedef VEC(CWord) CWordVec;

typedef struct CWordList {
    const CWord *items;
    size_t count;
} CWordList;

typedef struct CMacro {
    bool is_function_like;
    StrList parameters;
    CWordList body;
} CMacro;

/* In order of uncertainty. An operation takes that of its least certain operand. */
typedef enum Certainty {
    CERTAIN,
    UP_TO_BUILD,   /* it depends on macros that have nothing to do with the package */
    UP_TO_VERSION, /* it depends on the package's version, in a way that is not known */
} Certainty;

typedef struct CValue {
    Certainty certainty;
    int64_t number;
} CValue;

typedef struct CMeaning {
    Certainty certainty;
    const CMacro *macro; /* NULL if it is undefined */
} CMeaning;

typedef struct CEnvironment {
    CMeaning (*meaning)(void *context, Str name);
    CValue (*has_header)(void *context, Str name);
    void *context;
} CEnvironment;

CValue c_condition_value(CWordList condition, const CEnvironment *environment);

/* Like c_lexer_next, but joins && and the comparisons. Shifts stay two tokens, as they may close
 * templates. */
CToken c_next_operator(CLexer *lexer);

/* Appends the tokens up to the end of the directive that `text` is in. */
void c_condition_words(const char *text, CWordVec *words);

/* The text at `index`; "" outside the list, so that callers may look around freely. */
static inline const char *c_word_at(CWordList words, size_t index) {
    return index < words.count ? words.items[index].text : "";
}
