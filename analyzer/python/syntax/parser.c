#include "analyzer/python/syntax/parser.h"

#include "analyzer/python/syntax/grammar.h"
#include "support/limits.h"

#include <string.h>

void py_fail(PyParser *parser, const char *problem) {
    PyLexer *lexer = &parser->lexer;
    if (!parser->error)
        parser->error = str_format("line %u: %s", lexer->start.line,
                                   py_at(parser, TOKEN_INVALID) ? lexer->problem : problem);
    lexer->token = TOKEN_END;
    lexer->indent = PY_NO_MORE_LINES;
}

void py_expect(PyParser *parser, PyToken token) {
    if (!py_accept(parser, token))
        py_fail(parser, str_format("expected '%s'", py_token_spelling(token)));
}

Str py_expect_name(PyParser *parser) {
    if (!py_at(parser, TOKEN_NAME)) {
        py_fail(parser, "expected a name");
        return str_intern("");
    }
    Str name = str_intern_n(parser->lexer.start.at, py_token_length(&parser->lexer));
    py_advance(parser);
    return name;
}

/* A parser positioned as if `token` had just been read before `source`. */
static PyParser parser_at(PyToken token, const char *source, uint32_t line, Arena *arena) {
    py_tokens_prepare();
    return (PyParser){.lexer = {.token = token, .end = {source, line}},
                      .arena = arena,
                      .depth = PY_PARSE_BODIES,
                      .most_nesting = (int)limit_of(LIMIT_NESTING)};
}

static PyModule parse_module(const char *source, PyDepth depth, bool is_cython, Arena *arena) {
    PyParser parser = parser_at(TOKEN_NEWLINE, source, 1, arena);
    parser.depth = depth;
    parser.is_cython = is_cython;
    py_advance(&parser);
    PyNode *statements = py_statements(&parser, 0);
    return (PyModule){statements, parser.error};
}

PyModule py_parse(const char *source, PyDepth depth, Arena *arena) {
    return parse_module(source, depth, false, arena);
}

PyModule py_parse_cython(const char *source, Arena *arena) {
    return parse_module(source, PY_SKIP_BODIES, true, arena);
}

const PyNode *py_function_body(const PyNode *function, Arena *arena) {
    if (!function->body || function->body->kind != PY_SKIPPED)
        return function->body;
    PySkipped *skipped = (PySkipped *)function->body;
    if (skipped->parsed)
        return skipped->parsed;
    AUTO(text_free) Text source = {0};
    text_add_n(&source, skipped->source, skipped->length);
    PyParser parser = parser_at(TOKEN_COLON, text_string(&source), skipped->node.line, arena);
    parser.is_cython = skipped->is_cython;
    const PyNode *statements = py_block(&parser, 0);
    return skipped->parsed = !parser.error && py_at(&parser, TOKEN_END) ? statements : NULL;
}

void py_forget_body(const PyNode *function) {
    if (function->body && function->body->kind == PY_SKIPPED)
        ((PySkipped *)function->body)->parsed = NULL;
}

bool py_mentions(const PyNode *function, const char *text) {
    if (!function->body || function->body->kind != PY_SKIPPED)
        return function->kind != PY_LAMBDA;
    const PySkipped *body = (const PySkipped *)function->body;
    return memmem(body->source, body->length, text, strlen(text));
}

bool py_mentions_name(const PyNode *function, const char *before, Str name, const char *after) {
    static Text text;
    text_truncate(&text, 0);
    text_add(&text, before);
    text_add(&text, name);
    text_add(&text, after);
    return py_mentions(function, text.bytes);
}

const PyNode *py_parse_expression(const char *source, Arena *arena) {
    /* As if in parentheses, so that it may be indented and span lines. */
    AUTO(text_free) Text closed = {0};
    text_add(&closed, source);
    text_add(&closed, "\n)");
    PyParser parser = parser_at(TOKEN_OPEN_PAREN, text_string(&closed), 1, arena);
    parser.lexer.brackets = 1;
    py_advance(&parser);
    const PyNode *expression = py_expression_list(&parser, LEVEL_TEST);
    return py_at(&parser, TOKEN_CLOSE_PAREN) && !*parser.lexer.end.at ? expression : NULL;
}
