/* Parses the C that Cython mixes into parameters and expressions. A type is passed over by its
 * brackets and kept as text, since Python sees only the name that it declares. */
#include "analyzer/python/syntax/grammar.h"

#include <string.h>

static bool at_opener(const PyParser *parser) {
    return parser->lexer.token >= TOKEN_OPEN_PAREN && parser->lexer.token <= TOKEN_OPEN_BRACE;
}

/* As in "except? -1". Python has no such token. */
static bool at_question_mark(const PyParser *parser) {
    return py_at(parser, TOKEN_INVALID) && *parser->lexer.start.at == '?';
}

static void spell_token(const PyLexer *lexer, Text *spelling) {
    char last = *(spelling->length ? &spelling->bytes[spelling->length - 1] : "(");
    bool follows_word = is_identifier_char(last) || strchr("])*", last);
    if (last == ',' || (follows_word && is_identifier_char(*lexer->start.at)))
        text_add_char(spelling, ' ');
    text_add_n(spelling, lexer->start.at, py_token_length(lexer));
}

void cy_skip(PyParser *parser, Text *spelling) {
    size_t outside = parser->lexer.brackets - at_opener(parser);
    for (bool is_inside = true; is_inside && !parser->error; py_advance(parser)) {
        if (at_question_mark(parser))
            parser->lexer.end.at++;
        else if (parser->lexer.token <= TOKEN_NEWLINE)
            py_fail(parser, "invalid syntax");
        if (spelling)
            spell_token(&parser->lexer, spelling);
        is_inside = parser->lexer.brackets > outside;
    }
}

static bool at_declarator_end(const PyParser *parser) {
    switch (parser->lexer.token) {
    case TOKEN_NAME:
    case TOKEN_STRING: /* the name in C */
    case TOKEN_DOT:
    case TOKEN_STAR:
    case TOKEN_DOUBLE_STAR:
    case TOKEN_AMPERSAND:
    case TOKEN_OPEN_SQUARE:
    case TOKEN_ELLIPSIS:
        return false;
    default:
        return true;
    }
}

static PyNode *verbatim(PyParser *parser, const char *text, size_t length) {
    PyNode *node = py_node(parser, PY_NAME);
    node->text = str_intern_n(text, length);
    return node;
}

void cy_declarator(PyParser *parser, PyNode *node) {
    AUTO(text_free) Text spelling = {0};
    size_t type_length = 0;
    if (py_at(parser, TOKEN_OPEN_PAREN)) /* a C tuple */
        cy_skip(parser, &spelling);
    while (!at_declarator_end(parser)) {
        if (py_at(parser, TOKEN_NAME)) {
            type_length = spelling.length;
            node->text = str_intern_n(parser->lexer.start.at, py_token_length(&parser->lexer));
        }
        cy_skip(parser, &spelling);
    }
    if (!node->text)
        node->text = py_expect_name(parser);
    if (type_length)
        node->annotation = verbatim(parser, spelling.bytes, type_length);
}

PyNode *cy_parameter(PyParser *parser) {
    PyNode *node = py_node(parser, PY_PARAMETER);
    cy_declarator(parser, node);
    if (py_at(parser, TOKEN_NOT) || py_at(parser, TOKEN_OR)) {
        if (node->annotation && py_at(parser, TOKEN_NOT))
            node->annotation->text = str_format("%s not None", node->annotation->text);
        py_advance(parser);
        py_expect(parser, TOKEN_NONE);
    }
    if (py_accept(parser, TOKEN_COLON))
        node->annotation = py_starred(parser, LEVEL_TEST);
    if (!py_accept(parser, TOKEN_ASSIGN))
        return node;
    if (py_at(parser, TOKEN_STAR) || at_question_mark(parser)) { /* a .pxd leaves it to the .pyx */
        node->value = py_node(parser, PY_CONSTANT);
        node->value->text = py_token_spelling(TOKEN_ELLIPSIS);
        cy_skip(parser, NULL);
    } else {
        node->value = py_expression(parser, LEVEL_TEST);
    }
    return node;
}

/* The next token, if nothing stands between it and this one; else TOKEN_INVALID. */
static PyToken adjoining_token(const PyParser *parser) {
    PyLexer ahead = parser->lexer;
    py_lex(&ahead);
    return ahead.start.at == parser->lexer.end.at ? ahead.token : TOKEN_INVALID;
}

PyNode *cy_accept_operand(PyParser *parser) {
    if (py_accept(parser, TOKEN_LESS)) { /* a cast */
        while (!parser->error && !py_accept(parser, TOKEN_GREATER))
            cy_skip(parser, NULL);
        return py_expression(parser, LEVEL_FACTOR);
    }
    if (py_accept(parser, TOKEN_AMPERSAND))
        return py_expression(parser, LEVEL_FACTOR);
    bool has_suffix = py_at(parser, TOKEN_NUMBER) && *parser->lexer.end.at &&
                      strchr("uUlL", *parser->lexer.end.at);
    bool is_character = py_at_word(parser, "c") && adjoining_token(parser) == TOKEN_STRING;
    bool takes_type = py_at_word(parser, "sizeof") && py_peek(parser) == TOKEN_OPEN_PAREN;
    bool is_new = py_at_word(parser, "new") && py_peek(parser) == TOKEN_NAME;
    if (!has_suffix && !is_character && !takes_type && !is_new)
        return NULL;
    AUTO(text_free) Text spelling = {0};
    cy_skip(parser, &spelling);
    cy_skip(parser, has_suffix ? NULL : &spelling);
    PyNode *node = verbatim(parser, spelling.bytes, spelling.length);
    node->kind = PY_CONSTANT;
    return node;
}
