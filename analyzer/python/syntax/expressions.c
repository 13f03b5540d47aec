/* Parses expressions by precedence climbing, and parameter lists. */
#include "analyzer/python/syntax/grammar.h"
#include "analyzer/python/syntax/literals.h"

bool py_starts_expression(const PyParser *parser) {
    static const bool STARTS[TOKEN_COUNT] = {
        [TOKEN_NAME] = true,       [TOKEN_NUMBER] = true,     [TOKEN_STRING] = true,
        [TOKEN_NONE] = true,       [TOKEN_TRUE] = true,       [TOKEN_FALSE] = true,
        [TOKEN_ELLIPSIS] = true,   [TOKEN_OPEN_PAREN] = true, [TOKEN_OPEN_SQUARE] = true,
        [TOKEN_OPEN_BRACE] = true, [TOKEN_PLUS] = true,       [TOKEN_MINUS] = true,
        [TOKEN_TILDE] = true,      [TOKEN_STAR] = true,       [TOKEN_NOT] = true,
        [TOKEN_AWAIT] = true,      [TOKEN_LAMBDA] = true,
    };
    return STARTS[parser->lexer.token];
}

PyNode *py_name(PyParser *parser) {
    PyNode *node = py_node(parser, PY_NAME);
    node->text = py_expect_name(parser);
    return node;
}

static PyNode *parse_parameter(PyParser *parser, PyFlag flags, PyToken closer) {
    if (parser->is_cython && closer == TOKEN_CLOSE_PAREN) {
        PyNode *typed = cy_parameter(parser);
        typed->flags = (uint8_t)flags;
        return typed;
    }
    PyNode *node = py_node(parser, PY_PARAMETER);
    node->flags = (uint8_t)flags;
    node->text = py_expect_name(parser);
    if (closer != TOKEN_COLON && py_accept(parser, TOKEN_COLON))
        node->annotation = py_starred(parser, LEVEL_TEST);
    if (py_accept(parser, TOKEN_ASSIGN))
        node->value = py_starred(parser, LEVEL_TEST);
    return node;
}

PyNode *py_parameters(PyParser *parser, PyToken closer) {
    PyNode *parameters = NULL, **end = &parameters;
    PyFlag plain = 0;
    while (!py_at(parser, closer)) {
        bool slash_fits = parameters && !parameters->flags && !plain;
        if (slash_fits && py_accept(parser, TOKEN_SLASH)) {
            for (PyNode *earlier = parameters; earlier; earlier = earlier->next)
                earlier->flags |= PY_POSITIONAL_ONLY;
        } else if (!plain && py_accept(parser, TOKEN_STAR)) {
            plain = closer == TOKEN_CLOSE_SQUARE ? 0 : PY_KEYWORD_ONLY;
            if (!py_at(parser, TOKEN_COMMA))
                end = py_append(end, parse_parameter(parser, PY_VAR_POSITIONAL, closer));
        } else {
            PyFlag flags = py_accept(parser, TOKEN_DOUBLE_STAR) ? PY_VAR_KEYWORD : plain;
            end = py_append(end, parse_parameter(parser, flags, closer));
        }
        if (!py_accept(parser, TOKEN_COMMA))
            break;
    }
    py_expect(parser, closer);
    return parameters;
}

static PyNode *parse_number(PyParser *parser) {
    PyNode *node = py_node(parser, PY_CONSTANT);
    node->text = py_canonical_number(parser->lexer.start.at, py_token_length(&parser->lexer));
    if (!node->text) {
        py_fail(parser, "malformed number");
        return py_name(parser);
    }
    py_advance(parser);
    return node;
}

static PyNode *parse_lambda(PyParser *parser) {
    PyNode *node = py_node(parser, PY_LAMBDA);
    py_advance(parser);
    node->items = py_parameters(parser, TOKEN_COLON);
    node->value = py_expression(parser, LEVEL_TEST);
    return node;
}

static PyNode *parse_unary(PyParser *parser, PyLevel operand) {
    PyNode *node = py_token_node(parser, PY_UNARY);
    node->value = py_expression(parser, operand);
    return node;
}

static PyNode *parse_operand(PyParser *parser, PyLevel level) {
    switch (parser->lexer.token) {
    case TOKEN_NAME:
        return py_name(parser);
    case TOKEN_NUMBER:
        return parse_number(parser);
    case TOKEN_STRING:
        return py_strings(parser);
    case TOKEN_NONE:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_ELLIPSIS:
        return py_token_node(parser, PY_CONSTANT);
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_SQUARE:
    case TOKEN_OPEN_BRACE:
        return py_display(parser);
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_TILDE:
        return parse_unary(parser, LEVEL_FACTOR);
    case TOKEN_AWAIT:
        return parse_unary(parser, LEVEL_PRIMARY);
    default:
        if (py_at(parser, TOKEN_NOT) && level <= LEVEL_NOT)
            return parse_unary(parser, LEVEL_NOT);
        if (py_at(parser, TOKEN_LAMBDA) && level <= LEVEL_TEST)
            return parse_lambda(parser);
        py_fail(parser, "expected an expression");
        return py_name(parser);
    }
}

static PyNode *parse_trailer(PyParser *parser, PyNode *left) {
    PyNode *node = py_node(parser, PY_ATTRIBUTE);
    node->value = left;
    if (py_accept(parser, TOKEN_DOT)) {
        node->text = py_expect_name(parser);
    } else if (py_at(parser, TOKEN_OPEN_PAREN)) {
        node->kind = PY_CALL;
        node->items = py_arguments(parser);
    } else {
        node->kind = PY_SUBSCRIPT;
        node->target = py_indexes(parser);
    }
    return node;
}

static PyNode *parse_comparison(PyParser *parser, PyNode *left) {
    PyNode *node = py_node(parser, PY_COMPARISON), **end = &node->items;
    node->target = left;
    while (py_token_level(parser->lexer.token) == LEVEL_COMPARISON) {
        PyToken token = parser->lexer.token;
        PyNode *link = py_token_node(parser, PY_UNARY);
        if (token == TOKEN_NOT) {
            py_expect(parser, TOKEN_IN);
            link->text = str_intern("not in");
        } else if (token == TOKEN_IS && py_accept(parser, TOKEN_NOT)) {
            link->text = str_intern("is not");
        }
        link->value = py_expression(parser, LEVEL_BIT_OR);
        end = py_append(end, link);
    }
    return node;
}

static PyNode *parse_conditional(PyParser *parser, PyNode *left) {
    PyNode *node = py_node(parser, PY_CONDITIONAL);
    py_advance(parser);
    node->body = left;
    node->value = py_expression(parser, LEVEL_OR);
    py_expect(parser, TOKEN_ELSE);
    node->otherwise = py_expression(parser, LEVEL_TEST);
    return node;
}

static PyNode *parse_infix(PyParser *parser, PyNode *left, PyLevel level) {
    if (level == LEVEL_PRIMARY)
        return parse_trailer(parser, left);
    if (level == LEVEL_COMPARISON)
        return parse_comparison(parser, left);
    if (py_at(parser, TOKEN_IF))
        return parse_conditional(parser, left);
    PyNode *node = py_token_node(parser, PY_BINARY);
    node->target = left;
    node->value = py_expression(parser, level == LEVEL_POWER ? LEVEL_FACTOR : level + 1);
    return node;
}

/* In a pattern, "if" starts the guard and "as" is an operator. */
static PyLevel infix_level(const PyParser *parser) {
    if (parser->in_pattern && (py_at(parser, TOKEN_IF) || py_at(parser, TOKEN_AS)))
        return py_at(parser, TOKEN_AS) ? LEVEL_TEST : LEVEL_NONE;
    return py_token_level(parser->lexer.token);
}

PyNode *py_expression(PyParser *parser, PyLevel level) {
    py_descend(parser);
    int tallest_sibling = parser->height;
    parser->height = 0;
    PyNode *node = parser->is_cython ? cy_accept_operand(parser) : NULL;
    if (!node)
        node = parse_operand(parser, level);
    for (;;) {
        if (++parser->height > PY_MAX_CHAIN)
            py_fail(parser, "nested too deeply");
        PyLevel next = infix_level(parser);
        if (next < level)
            break;
        uint32_t line = node->line;
        node = parse_infix(parser, node, next);
        node->line = line;
    }
    if (parser->height < tallest_sibling)
        parser->height = tallest_sibling;
    parser->nesting--;
    return node;
}

PyNode *py_starred(PyParser *parser, PyLevel level) {
    if (!py_at(parser, TOKEN_STAR))
        return py_expression(parser, level);
    PyNode *node = py_node(parser, PY_STARRED);
    py_advance(parser);
    node->value = py_expression(parser, level);
    return node;
}

PyNode *py_expression_list(PyParser *parser, PyLevel level) {
    PyNode *first = py_starred(parser, level);
    if (!py_at(parser, TOKEN_COMMA))
        return first;
    PyNode *tuple = py_node(parser, PY_TUPLE), **end = py_append(&tuple->items, first);
    tuple->line = first->line;
    while (py_accept(parser, TOKEN_COMMA) && py_starts_expression(parser))
        end = py_append(end, py_starred(parser, level));
    return tuple;
}

PyNode *py_value(PyParser *parser) {
    if (!py_at(parser, TOKEN_YIELD))
        return py_expression_list(parser, LEVEL_TEST);
    PyNode *node = py_token_node(parser, PY_UNARY);
    if (py_accept(parser, TOKEN_FROM)) {
        node->text = str_intern("yield from");
        node->value = py_expression(parser, LEVEL_TEST);
    } else if (py_starts_expression(parser)) {
        node->value = py_expression_list(parser, LEVEL_TEST);
    }
    return node;
}
