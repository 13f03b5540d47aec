/* The Python tokeniser. A lexer owns no memory, so copy it to look ahead or to backtrack. */
#pragma once

#include "analyzer/python/syntax/scanner.h"
#include "analyzer/python/syntax/tokens.h"

typedef struct PyLexer {
    PyToken token;
    PyCursor start, end; /* of the token */
    const char *problem; /* set for a TOKEN_INVALID */
    unsigned prefix;     /* PY_PREFIX_* of a TOKEN_STRING, whose `start` is its quote */
    size_t prefix_length;
    int indent;            /* of the token's logical line, or PY_NO_MORE_LINES */
    int indent_characters; /* see PyIndent */
    size_t brackets;
    uint32_t bracket_line; /* line of the outermost open bracket */
} PyLexer;

/* Moves to the next token. Each logical line ends in a TOKEN_NEWLINE; blank lines give none. */
void py_lex(PyLexer *lexer);

static inline size_t py_token_length(const PyLexer *lexer) {
    return (size_t)(lexer->end.at - lexer->start.at);
}
