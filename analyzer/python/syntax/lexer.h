/* One token at a time. A lexer owns nothing, so a copy serves to look ahead or to go back. */
#pragma once

#include "analyzer/python/syntax/scanner.h"
#include "analyzer/python/syntax/tokens.h"

typedef struct PyLexer {
    PyToken token;
    PyCursor start, end; /* of the token */
    const char *problem; /* with a TOKEN_INVALID */
    unsigned prefix;     /* of a TOKEN_STRING, which starts at its quote */
    size_t prefix_length;
    int indent; /* of the token's logical line, or PY_NO_MORE_LINES */
    size_t brackets;
    uint32_t bracket_line; /* of the outermost open one */
} PyLexer;

/* Moves to the next token. Every logical line ends in a TOKEN_NEWLINE; other lines give none. */
void py_lex(PyLexer *lexer);

static inline size_t py_token_length(const PyLexer *lexer) {
    return (size_t)(lexer->end.at - lexer->start.at);
}
