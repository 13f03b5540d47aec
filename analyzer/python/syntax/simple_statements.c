/* Parses simple statements, which open no block. */
#include "analyzer/python/syntax/grammar.h"

static Str parse_dotted_name(PyParser *parser) {
    Str first = py_expect_name(parser);
    if (!py_at(parser, TOKEN_DOT))
        return first;
    AUTO(text_free) Text name = {0};
    text_add(&name, first);
    while (py_accept(parser, TOKEN_DOT)) {
        text_add_char(&name, '.');
        text_add(&name, py_expect_name(parser));
    }
    return text_intern(&name);
}

static PyNode *parse_aliases(PyParser *parser) {
    PyNode *aliases = NULL, **end = &aliases;
    do {
        PyNode *alias = py_node(parser, PY_ALIAS);
        alias->text = parse_dotted_name(parser);
        if (py_accept(parser, TOKEN_AS))
            alias->target = py_name(parser);
        end = py_append(end, alias);
    } while (py_accept(parser, TOKEN_COMMA) && !py_at(parser, TOKEN_CLOSE_PAREN));
    return aliases;
}

static bool at_cimport(const PyParser *parser) {
    return parser->is_cython && py_at_word(parser, "cimport");
}

static PyNode *parse_import(PyParser *parser) {
    PyNode *node = py_node(parser, PY_IMPORT);
    node->flags = at_cimport(parser) ? PY_CDEF : 0;
    py_advance(parser);
    node->items = parse_aliases(parser);
    return node;
}

static PyNode *parse_from(PyParser *parser) {
    PyNode *node = py_node(parser, PY_FROM);
    AUTO(text_free) Text module = {0};
    for (py_advance(parser); py_at(parser, TOKEN_DOT) || py_at(parser, TOKEN_ELLIPSIS);
         py_advance(parser))
        text_add(&module, py_token_spelling(parser->lexer.token));
    if (!module.length || (!py_at(parser, TOKEN_IMPORT) && !at_cimport(parser)))
        text_add(&module, parse_dotted_name(parser));
    node->text = text_intern(&module);
    node->flags = at_cimport(parser) ? PY_CDEF : 0;
    py_expect(parser, node->flags ? TOKEN_NAME : TOKEN_IMPORT);
    bool enclosed = py_accept(parser, TOKEN_OPEN_PAREN);
    node->items =
        py_at(parser, TOKEN_STAR) ? py_token_node(parser, PY_ALIAS) : parse_aliases(parser);
    if (enclosed)
        py_expect(parser, TOKEN_CLOSE_PAREN);
    return node;
}

static PyNode *parse_keyword_statement(PyParser *parser) {
    PyToken keyword = parser->lexer.token;
    PyNode *node = py_token_node(parser, PY_SIMPLE), **end = &node->items;
    if ((keyword == TOKEN_RETURN || keyword == TOKEN_RAISE) && !py_starts_expression(parser))
        return node;
    if (keyword == TOKEN_RETURN) {
        node->items = py_expression_list(parser, LEVEL_TEST);
        return node;
    }
    PyToken separator = keyword == TOKEN_RAISE ? TOKEN_FROM : TOKEN_COMMA;
    do
        end = py_append(end, py_expression(parser, LEVEL_TEST));
    while (py_accept(parser, separator) && py_starts_expression(parser));
    return node;
}

static bool at_type_alias(const PyParser *parser) {
    return py_at_word(parser, "type") && py_peek(parser) == TOKEN_NAME;
}

static PyNode *parse_type_alias(PyParser *parser) {
    PyNode *node = py_node(parser, PY_TYPE);
    py_advance(parser);
    node->target = py_name(parser);
    node->otherwise = py_type_parameters(parser);
    py_expect(parser, TOKEN_ASSIGN);
    node->value = py_expression(parser, LEVEL_TEST);
    return node;
}

static bool at_statement_end(const PyParser *parser) {
    return py_at(parser, TOKEN_NEWLINE) || py_at(parser, TOKEN_SEMICOLON);
}

/* Docstrings are a large share of any source and are never used, so they are not decoded. */
static PyNode *accept_docstring(PyParser *parser) {
    PyLexer first = parser->lexer;
    while (py_at(parser, TOKEN_STRING) && !(parser->lexer.prefix & PY_PREFIX_FORMAT))
        py_advance(parser);
    if (!at_statement_end(parser)) {
        parser->lexer = first;
        return NULL;
    }
    PyNode *node = py_node(parser, PY_STRING);
    node->line = first.start.line;
    node->flags = first.prefix & PY_PREFIX_BYTES ? PY_BYTES : 0;
    node->text = str_intern("");
    return node;
}

static bool is_single_target(const PyNode *node) {
    return node->kind == PY_NAME || node->kind == PY_ATTRIBUTE || node->kind == PY_SUBSCRIPT;
}

static bool is_target(const PyNode *node) {
    if (node->kind == PY_STARRED)
        return is_target(node->value);
    if (node->kind != PY_TUPLE && node->kind != PY_LIST)
        return is_single_target(node);
    FOR_EACH_NODE (item, node->items)
        if (!is_target(item))
            return false;
    return true;
}

static PyNode *parse_assignment_or_expression(PyParser *parser) {
    PyNode *first = py_value(parser);
    if (!py_at(parser, TOKEN_ASSIGN) && !py_at(parser, TOKEN_COLON) &&
        !py_at(parser, TOKEN_AUGMENT))
        return first;
    PyNode *node = py_node(parser, PY_ASSIGN);
    node->line = first->line;
    if (py_at(parser, TOKEN_ASSIGN)) {
        node->value = first;
        for (PyNode **end = &node->target; py_at(parser, TOKEN_ASSIGN);) {
            if (!is_target(node->value))
                py_fail(parser, "cannot assign to this expression");
            py_advance(parser);
            end = py_append(end, node->value);
            node->value = py_value(parser);
        }
        return node;
    }
    node->target = first;
    if (!is_single_target(first))
        py_fail(parser, "cannot assign to this expression");
    if (py_accept(parser, TOKEN_COLON)) {
        node->annotation = py_expression(parser, LEVEL_TEST);
        node->value = py_accept(parser, TOKEN_ASSIGN) ? py_value(parser) : NULL;
    } else if (py_at(parser, TOKEN_AUGMENT)) {
        node->kind = PY_AUGMENT;
        node->text = str_intern_n(parser->lexer.start.at, py_token_length(&parser->lexer) - 1);
        py_advance(parser);
        node->value = py_value(parser);
    }
    return node;
}

static PyNode *parse_simple_statement(PyParser *parser) {
    switch (parser->lexer.token) {
    case TOKEN_IMPORT:
        return parse_import(parser);
    case TOKEN_FROM:
        return parse_from(parser);
    case TOKEN_PASS:
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
        return py_token_node(parser, PY_SIMPLE);
    case TOKEN_RETURN:
    case TOKEN_RAISE:
    case TOKEN_ASSERT:
    case TOKEN_DEL:
    case TOKEN_GLOBAL:
    case TOKEN_NONLOCAL:
        return parse_keyword_statement(parser);
    case TOKEN_STRING: {
        PyNode *docstring = accept_docstring(parser);
        return docstring ? docstring : parse_assignment_or_expression(parser);
    }
    case TOKEN_NAME:
        if (at_cimport(parser))
            return parse_import(parser);
        return at_type_alias(parser) ? parse_type_alias(parser)
                                     : parse_assignment_or_expression(parser);
    default:
        return parse_assignment_or_expression(parser);
    }
}

PyNode **py_simple_statements(PyParser *parser, PyNode **end) {
    do {
        PyNode *statement = parse_simple_statement(parser);
        if (!at_statement_end(parser)) {
            py_fail(parser, "invalid syntax");
            return end;
        }
        end = py_append(end, statement);
        py_accept(parser, TOKEN_SEMICOLON);
    } while (!py_accept(parser, TOKEN_NEWLINE));
    return end;
}
