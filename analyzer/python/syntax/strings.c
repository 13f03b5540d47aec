/* Parses adjacent string literals, including f-strings, into one node. */
#include "analyzer/python/syntax/grammar.h"
#include "analyzer/python/syntax/literals.h"

#include <string.h>

static PyNode *parse_field(PyParser *parser, PyCursor start) {
    PyLexer outer = parser->lexer;
    parser->lexer = (PyLexer){.token = TOKEN_OPEN_BRACE, .end = start, .brackets = 1};
    py_advance(parser);
    PyNode *expression = py_value(parser);
    if (parser->error || !strchr("=!:}", *parser->lexer.start.at))
        py_fail(parser, "expected '}' in f-string");
    else
        parser->lexer = outer;
    return expression;
}

static void parse_formatted(PyParser *parser, PyNode *node) {
    AUTO(text_free) Text source = {0};
    PyNode **end = &node->items;
    for (const PyLexer *lexer = &parser->lexer; py_at(parser, TOKEN_STRING); py_advance(parser)) {
        if (source.length)
            text_add_char(&source, ' ');
        text_add_n(&source, lexer->start.at - lexer->prefix_length,
                   lexer->prefix_length + py_token_length(lexer));
        AUTO_VEC PyCursorVec fields = {0};
        PyCursor cursor = lexer->start;
        py_scan_string(&cursor, lexer->prefix, &fields);
        FOR_EACH (field, fields)
            end = py_append(end, parse_field(parser, *field));
    }
    node->kind = PY_FSTRING;
    node->text = text_intern(&source);
}

/* Decodes adjacent string literals. Stops and returns false at an f-string. */
static bool decode_run(PyParser *parser, PyStringValue *value) {
    const PyLexer *lexer = &parser->lexer;
    for (unsigned first = lexer->prefix; py_at(parser, TOKEN_STRING); py_advance(parser)) {
        if (lexer->prefix & PY_PREFIX_FORMAT)
            return false;
        if ((lexer->prefix ^ first) & PY_PREFIX_BYTES)
            py_fail(parser, "cannot join bytes and text");
        else if (!py_decode_string(lexer->start.at, py_token_length(lexer), lexer->prefix, value))
            py_fail(parser, "malformed escape in string");
    }
    return true;
}

PyNode *py_strings(PyParser *parser) {
    PyNode *node = py_node(parser, PY_STRING);
    PyLexer first = parser->lexer;
    PyStringValue value = {0};
    if (decode_run(parser, &value)) {
        node->flags = first.prefix & PY_PREFIX_BYTES ? PY_BYTES : 0;
        if (value.kept_escape && !parser->error) {
            node->flags |= PY_ESCAPED;
            value.double_backslashes = true;
            text_truncate(&value.text, 0);
            parser->lexer = first;
            decode_run(parser, &value);
        }
        node->text = text_intern(&value.text);
    } else {
        parser->lexer = first;
        parse_formatted(parser, node);
    }
    text_free(&value.text);
    return node;
}
