/* Parses bracketed syntax: displays, comprehensions, arguments and indexes. */
#include "analyzer/python/syntax/grammar.h"

static bool at_clause(const PyParser *parser) {
    return py_at(parser, TOKEN_FOR) || py_at(parser, TOKEN_ASYNC);
}

static PyNode *parse_comprehension(PyParser *parser, PyNode *element, PyToken opener,
                                   uint32_t line) {
    PyNode *node = py_node(parser, PY_COMPREHENSION), **end = &node->items;
    node->line = line;
    node->text = py_token_spelling(opener);
    node->value = element;
    while (at_clause(parser)) {
        PyNode *clause = py_node(parser, PY_FOR), **conditions = &clause->body;
        clause->flags = py_accept(parser, TOKEN_ASYNC) ? PY_ASYNC : 0;
        py_expect(parser, TOKEN_FOR);
        clause->target = py_expression_list(parser, LEVEL_BIT_OR);
        py_expect(parser, TOKEN_IN);
        clause->value = py_expression(parser, LEVEL_OR);
        while (py_accept(parser, TOKEN_IF))
            conditions = py_append(conditions, py_expression(parser, LEVEL_OR));
        end = py_append(end, clause);
    }
    return node;
}

static PyNode *parse_double_starred(PyParser *parser) {
    PyNode *node = py_node(parser, PY_DOUBLE_STARRED);
    py_advance(parser);
    node->value = py_expression(parser, LEVEL_TEST);
    return node;
}

static PyNode *parse_element(PyParser *parser, PyToken opener) {
    if (opener == TOKEN_OPEN_BRACE && py_at(parser, TOKEN_DOUBLE_STAR))
        return parse_double_starred(parser);
    PyNode *element = py_starred(parser, LEVEL_NAMED);
    if (opener != TOKEN_OPEN_BRACE || !py_accept(parser, TOKEN_COLON))
        return element;
    PyNode *pair = py_node(parser, PY_PAIR);
    pair->line = element->line;
    pair->target = element;
    pair->value = py_expression(parser, LEVEL_TEST);
    return pair;
}

static bool is_dict_entry(const PyNode *node) {
    return node->kind == PY_PAIR || node->kind == PY_DOUBLE_STARRED;
}

static PyNode *parse_contents(PyParser *parser, PyToken opener, PyToken closer, uint32_t line) {
    if (opener == TOKEN_OPEN_PAREN && py_at(parser, TOKEN_YIELD))
        return py_value(parser);
    PyNode *first = py_at(parser, closer) ? NULL : parse_element(parser, opener);
    if (first && at_clause(parser))
        return parse_comprehension(parser, first, opener, line);
    if (first && opener == TOKEN_OPEN_PAREN && !py_at(parser, TOKEN_COMMA))
        return first;
    PyKind braced = !first || is_dict_entry(first) ? PY_DICT : PY_SET;
    PyNode *node = py_node(parser, opener == TOKEN_OPEN_PAREN    ? PY_TUPLE
                                   : opener == TOKEN_OPEN_SQUARE ? PY_LIST
                                                                 : braced);
    node->line = line;
    node->items = first;
    for (PyNode *last = first; last && py_accept(parser, TOKEN_COMMA) && !py_at(parser, closer);) {
        last = last->next = parse_element(parser, opener);
        if (is_dict_entry(last) != is_dict_entry(first))
            py_fail(parser, "cannot mix dict and set items");
    }
    return node;
}

PyNode *py_display(PyParser *parser) {
    PyToken opener = parser->lexer.token;
    PyToken closer = opener + (TOKEN_CLOSE_PAREN - TOKEN_OPEN_PAREN);
    uint32_t line = parser->lexer.start.line;
    py_advance(parser);
    PyNode *node = parse_contents(parser, opener, closer, line);
    py_expect(parser, closer);
    return node;
}

static PyNode *parse_argument(PyParser *parser) {
    if (py_at(parser, TOKEN_DOUBLE_STAR))
        return parse_double_starred(parser);
    PyNode *node = py_starred(parser, LEVEL_NAMED);
    if (node->kind == PY_NAME && py_accept(parser, TOKEN_ASSIGN)) {
        node->kind = PY_KEYWORD;
        node->value = py_expression(parser, LEVEL_TEST);
        return node;
    }
    return at_clause(parser) ? parse_comprehension(parser, node, TOKEN_OPEN_PAREN, node->line)
                             : node;
}

PyNode *py_arguments(PyParser *parser) {
    PyNode *arguments = NULL, **end = &arguments;
    py_advance(parser);
    while (!py_at(parser, TOKEN_CLOSE_PAREN)) {
        end = py_append(end, parse_argument(parser));
        if (!py_accept(parser, TOKEN_COMMA))
            break;
    }
    py_expect(parser, TOKEN_CLOSE_PAREN);
    return arguments;
}

static PyNode *parse_bound(PyParser *parser) {
    return py_starts_expression(parser) ? py_expression(parser, LEVEL_TEST) : NULL;
}

static PyNode *parse_index(PyParser *parser) {
    PyNode *lower = py_at(parser, TOKEN_COLON) ? NULL : py_starred(parser, LEVEL_NAMED);
    if (lower && !py_at(parser, TOKEN_COLON))
        return lower;
    PyNode *slice = py_node(parser, PY_SLICE);
    py_advance(parser);
    slice->target = lower;
    slice->value = parse_bound(parser);
    if (py_accept(parser, TOKEN_COLON))
        slice->otherwise = parse_bound(parser);
    return slice;
}

PyNode *py_indexes(PyParser *parser) {
    py_advance(parser);
    PyNode *node = parse_index(parser);
    if (py_at(parser, TOKEN_COMMA) || node->kind == PY_STARRED) {
        PyNode *tuple = py_node(parser, PY_TUPLE), **end = py_append(&tuple->items, node);
        while (py_accept(parser, TOKEN_COMMA) && !py_at(parser, TOKEN_CLOSE_SQUARE))
            end = py_append(end, parse_index(parser));
        node = tuple;
    }
    py_expect(parser, TOKEN_CLOSE_SQUARE);
    return node;
}
