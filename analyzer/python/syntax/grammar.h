/* The Python parser's internal interface. After the first error the token stays TOKEN_END, so every
 * rule finishes by itself and returns some node, and callers need not check. */
#pragma once

#include "analyzer/python/syntax/lexer.h"
#include "analyzer/python/syntax/parser.h"
#include "support/limits.h"

#include <string.h>

/* Bounds chains (a + b + ..., elif), which deepen the tree without deepening the parser's stack. */
enum { PY_MAX_CHAIN = 2000 };

typedef struct PyParser {
    PyLexer lexer;
    Arena *arena;
    PyDepth depth;
    Str error;
    int nesting, most_nesting;
    int height;           /* height of the tallest finished subexpression */
    int elifs;            /* number of elifs around the current statement */
    int block_characters; /* the indent_characters of the innermost block's lines */
    size_t blocks_opened;
    bool in_pattern;
    bool is_cython;
} PyParser;

/* Records an error at the current token, unless there is one already. */
void py_fail(PyParser *parser, const char *problem);

/* Counts one more level of `nesting`, and fails past the limit. */
static inline void py_descend(PyParser *parser) {
    if (++parser->nesting > parser->most_nesting)
        py_fail(parser, limit_refusal(LIMIT_NESTING));
}

void py_expect(PyParser *parser, PyToken token);
Str py_expect_name(PyParser *parser);

static inline bool py_at(const PyParser *parser, PyToken token) {
    return parser->lexer.token == token;
}

/* Whether the token is this name, for a keyword that is soft or Cython's. */
static inline bool py_at_word(const PyParser *parser, const char *word) {
    return py_at(parser, TOKEN_NAME) && py_token_length(&parser->lexer) == strlen(word) &&
           memcmp(parser->lexer.start.at, word, strlen(word)) == 0;
}

static inline PyToken py_peek(const PyParser *parser) {
    PyLexer ahead = parser->lexer;
    py_lex(&ahead);
    return ahead.token;
}

static inline void py_advance(PyParser *parser) {
    if (!parser->error)
        py_lex(&parser->lexer);
}

static inline bool py_accept(PyParser *parser, PyToken token) {
    if (!py_at(parser, token))
        return false;
    py_advance(parser);
    return true;
}

/* A node on the current token's line. */
static inline PyNode *py_node(PyParser *parser, PyKind kind) {
    PyNode *node = arena_alloc(parser->arena, sizeof *node);
    node->kind = (uint8_t)kind;
    node->line = parser->lexer.start.line;
    return node;
}

/* Consumes a keyword or an operator, and returns a node with that text. */
static inline PyNode *py_token_node(PyParser *parser, PyKind kind) {
    PyNode *node = py_node(parser, kind);
    node->text = py_token_spelling(parser->lexer.token);
    py_advance(parser);
    return node;
}

/* Stores a node at the end of a list, and returns the new end. */
static inline PyNode **py_append(PyNode **end, PyNode *node) {
    *end = node;
    return &node->next;
}

/* expressions.c */

/* An expression whose operators bind at least as tightly as `level`. */
PyNode *py_expression(PyParser *parser, PyLevel level);

/* As py_expression, but also accepts *expression. */
PyNode *py_starred(PyParser *parser, PyLevel level);

/* One py_starred(), or a tuple of them without parentheses. */
PyNode *py_expression_list(PyParser *parser, PyLevel level);

/* A yield or a list of expressions, as on the right of an assignment. */
PyNode *py_value(PyParser *parser);

bool py_starts_expression(const PyParser *parser);
PyNode *py_name(PyParser *parser);

/* Parameters up to and including `closer`: ")" for def, ":" for lambda, "]" for type parameters. */
PyNode *py_parameters(PyParser *parser, PyToken closer);

/* brackets.c; each starts at the opening bracket */

PyNode *py_display(PyParser *parser);
PyNode *py_arguments(PyParser *parser);
PyNode *py_indexes(PyParser *parser);

/* strings.c */

/* Parses adjacent string literals as one node. */
PyNode *py_strings(PyParser *parser);

/* simple_statements.c */

/* Appends the statements of one line, and returns the list's new end. */
PyNode **py_simple_statements(PyParser *parser, PyNode **end);

/* statements.c */

/* The statements that start in column `indent`. */
PyNode *py_statements(PyParser *parser, int indent);

/* Parses a colon and the suite after it, for a header in column `indent`. */
PyNode *py_block(PyParser *parser, int indent);

/* Parses "[T, ...]"; NULL if there is no such list. */
PyNode *py_type_parameters(PyParser *parser);

/* As py_block, but gives a PY_SKIPPED node. `first` is the first parameter, or NULL. */
PyNode *py_skipped_block(PyParser *parser, const PyNode *first, int indent);

PyNode *py_decorators(PyParser *parser, int indent);

/* cython_statements.c */

/* Appends what a Cython statement gives, and returns the list's new end. NULL if the statement is
 * plain Python, of which nothing is consumed. */
PyNode **cy_accept_statement(PyParser *parser, int indent, PyNode **end);

/* cython_types.c */

/* Consumes a token, or all up to the closer if it opens a bracket. `spelling` may be NULL. */
void cy_skip(PyParser *parser, Text *spelling);

/* Parses "type name" into the node's annotation and text. The type is optional. */
void cy_declarator(PyParser *parser, PyNode *node);

PyNode *cy_parameter(PyParser *parser);

/* A cast, an address, sizeof, new or a C literal; NULL if the operand is plain Python. */
PyNode *cy_accept_operand(PyParser *parser);
