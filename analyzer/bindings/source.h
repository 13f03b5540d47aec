/* Tokenised C++ source with matched brackets, and helpers for reading calls and their arguments. */
#pragma once

#include "analyzer/common/c_lexer.h"
#include "packages/inventory.h"
#include "support/text.h"

typedef struct Token {
    uint8_t kind;           /* CTokenKind */
    bool follows_directive; /* one that was dropped, such as #if */
    uint32_t line;
    Str text;
    const struct Token *closer; /* the bracket that closes a ( [ or {; else NULL */
} Token;

/* A range of tokens. `end` can always be dereferenced, since a source ends in a C_END token. */
typedef struct Tokens {
    const Token *at, *end;
} Tokens;

typedef struct Source {
    const InputFile *input;
    Str name;
    VEC(Token) tokens; /* of directives, only #define is kept */
    StrVec includes;
    bool is_unbalanced; /* as where each branch of an #if opens a bracket */
} Source;

typedef VEC(Source) Sources;

void source_tokenize(Source *source, const char *text);
void source_free(Source *source);
Tokens source_tokens(const Source *source);

static inline bool token_is(const Token *token, const char *text) {
    return str_equal(token->text, text);
}

/* What stands between a bracket and its closer. */
static inline Tokens tokens_inside(const Token *opener) {
    return (Tokens){opener + 1, opener->closer ? opener->closer : opener + 1};
}

/* Whether the token is a "(" with a matching ")". */
static inline bool token_opens_call(const Token *token) {
    return token->closer && token_is(token, "(");
}

/* The token after the template arguments that start here; `token` itself if none do. */
const Token *skip_template_arguments(const Token *token, const Token *end);

/* Skips "py::" and the like, to the last word of a qualified name. */
const Token *skip_qualifiers(const Token *token);

/* Whether the token is a word in capitals, and longer than a template's parameter usually is. */
bool token_is_macro_like(const Token *token);

/* The last three words of "outer::scope<T>::name<arguments>". Those that it lacks are NULL. */
typedef struct QualifiedName {
    Str outer, scope, name;
    Tokens arguments; /* zeroed if the last word has none */
    const Token *end;
} QualifiedName;

/* The name that starts at `at`. */
QualifiedName qualified_name_at(const Token *at, const Token *end);

/* The same, but without words unless the name is all of the tokens. */
QualifiedName tokens_qualified_name(Tokens tokens);

/* Moves the first item of a comma-separated list to `argument`. False if the list is empty. */
bool tokens_next_argument(Tokens *list, Tokens *argument);

/* The value of adjacent string literals; NULL if the tokens are anything else. */
Str tokens_string(Tokens tokens);

/* The tokens as an expression, with regular spacing. */
Str tokens_spell(Tokens tokens);
