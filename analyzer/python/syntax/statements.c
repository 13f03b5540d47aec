/* Parses blocks and compound statements. `indent` is always the column of the header. */
#include "analyzer/python/syntax/grammar.h"
#include "analyzer/python/syntax/skipper.h"

/* Cython has a rule of its own for tabs, and blocks that are not parsed here. */
static void check_tabs(PyParser *parser, bool are_consistent) {
    if (!are_consistent && !parser->is_cython)
        py_fail(parser, PY_TAB_ERROR);
}

/* Whether the line belongs to the innermost block, which is in column `indent`. */
static bool at_column(PyParser *parser, int indent) {
    if (parser->lexer.indent == indent)
        check_tabs(parser, parser->lexer.indent_characters == parser->block_characters);
    return parser->lexer.indent == indent;
}

static bool at_clause(PyParser *parser, PyToken keyword, int indent) {
    return py_at(parser, keyword) && at_column(parser, indent);
}

/* Returns the outer block's block_characters, for the caller to restore. */
static int enter_block(PyParser *parser, int indent) {
    int outer = parser->block_characters;
    if (parser->lexer.indent <= indent)
        py_fail(parser, "expected an indented block");
    parser->block_characters = parser->lexer.indent_characters;
    check_tabs(parser, parser->block_characters > outer);
    return outer;
}

static void expect_dedented(PyParser *parser, int indent) {
    if (parser->lexer.indent > indent)
        py_fail(parser, "unexpected indentation");
}

PyNode *py_block(PyParser *parser, int indent) {
    py_expect(parser, TOKEN_COLON);
    if (parser->error)
        return NULL;
    parser->blocks_opened++;
    PyNode *statements = NULL;
    if (!py_accept(parser, TOKEN_NEWLINE)) {
        py_simple_statements(parser, &statements);
        return statements;
    }
    int outer = enter_block(parser, indent);
    py_descend(parser);
    if (!parser->error)
        statements = py_statements(parser, parser->lexer.indent);
    parser->nesting--;
    parser->block_characters = outer;
    return statements;
}

static PyNode *parse_optional_clause(PyParser *parser, PyToken keyword, int indent) {
    if (!at_clause(parser, keyword, indent))
        return NULL;
    py_advance(parser);
    return py_block(parser, indent);
}

/* Consumes the keyword that starts a statement or a clause. */
static PyNode *open_statement(PyParser *parser, PyKind kind) {
    PyNode *node = py_node(parser, kind);
    py_advance(parser);
    return node;
}

static PyNode *parse_guarded_block(PyParser *parser, PyKind kind, int indent) {
    PyNode *node = open_statement(parser, kind);
    node->value = py_expression(parser, LEVEL_NAMED);
    node->body = py_block(parser, indent);
    return node;
}

/* A clause that failed before its body may hold half an expression. */
static bool is_sound(const PyParser *parser, const PyNode *clause) {
    return !parser->error || clause->body;
}

static PyNode **append_clause(const PyParser *parser, PyNode **end, PyNode *clause) {
    return is_sound(parser, clause) ? py_append(end, clause) : end;
}

static PyNode *parse_if(PyParser *parser, int indent) {
    int outer_elifs = parser->elifs;
    PyNode *first = parse_guarded_block(parser, PY_IF, indent), *last = first;
    while (at_clause(parser, TOKEN_ELIF, indent)) {
        if (++parser->elifs > PY_MAX_CHAIN)
            py_fail(parser, "nested too deeply");
        PyNode *clause = parse_guarded_block(parser, PY_IF, indent);
        if (is_sound(parser, clause))
            last = last->otherwise = clause;
    }
    last->otherwise = parse_optional_clause(parser, TOKEN_ELSE, indent);
    parser->elifs = outer_elifs;
    return first;
}

static PyNode *parse_while(PyParser *parser, int indent) {
    PyNode *node = parse_guarded_block(parser, PY_WHILE, indent);
    node->otherwise = parse_optional_clause(parser, TOKEN_ELSE, indent);
    return node;
}

static PyNode *parse_for(PyParser *parser, int indent) {
    PyNode *node = open_statement(parser, PY_FOR);
    node->target = py_expression_list(parser, LEVEL_BIT_OR);
    py_expect(parser, TOKEN_IN);
    node->value = py_expression_list(parser, LEVEL_TEST);
    node->body = py_block(parser, indent);
    node->otherwise = parse_optional_clause(parser, TOKEN_ELSE, indent);
    return node;
}

static PyNode *parse_except(PyParser *parser, int indent) {
    PyNode *node = open_statement(parser, PY_EXCEPT);
    py_accept(parser, TOKEN_STAR);
    if (!py_at(parser, TOKEN_COLON))
        node->value = py_expression_list(parser, LEVEL_TEST);
    if (py_accept(parser, TOKEN_AS))
        node->text = py_expect_name(parser);
    node->body = py_block(parser, indent);
    return node;
}

static PyNode *parse_try(PyParser *parser, int indent) {
    PyNode *node = open_statement(parser, PY_TRY), **end = &node->items;
    node->body = py_block(parser, indent);
    while (at_clause(parser, TOKEN_EXCEPT, indent))
        end = append_clause(parser, end, parse_except(parser, indent));
    node->otherwise = parse_optional_clause(parser, TOKEN_ELSE, indent);
    node->target = parse_optional_clause(parser, TOKEN_FINALLY, indent);
    if (!node->items && !node->target)
        py_fail(parser, "expected 'except' or 'finally'");
    return node;
}

static PyNode *parse_with_items(PyParser *parser) {
    PyNode *items = NULL, **end = &items;
    do {
        PyNode *item = py_node(parser, PY_PAIR);
        item->value = py_expression(parser, LEVEL_TEST);
        if (py_accept(parser, TOKEN_AS))
            item->target = py_starred(parser, LEVEL_BIT_OR);
        end = py_append(end, item);
    } while (py_accept(parser, TOKEN_COMMA) && !py_at(parser, TOKEN_CLOSE_PAREN));
    return items;
}

static PyNode *parse_with(PyParser *parser, int indent) {
    PyNode *node = open_statement(parser, PY_WITH);
    /* A parenthesis may enclose all the items, or start the first. */
    PyParser attempt = *parser;
    if (py_accept(&attempt, TOKEN_OPEN_PAREN))
        node->items = parse_with_items(&attempt);
    if (node->items && py_accept(&attempt, TOKEN_CLOSE_PAREN) && py_at(&attempt, TOKEN_COLON))
        *parser = attempt;
    else
        node->items = parse_with_items(parser);
    node->body = py_block(parser, indent);
    return node;
}

static PyNode *parse_case(PyParser *parser, int indent) {
    if (!py_at_word(parser, "case"))
        py_fail(parser, "expected 'case'");
    PyNode *node = open_statement(parser, PY_CASE);
    parser->in_pattern = true;
    node->target = py_expression_list(parser, LEVEL_TEST);
    parser->in_pattern = false;
    if (py_accept(parser, TOKEN_IF))
        node->value = py_expression(parser, LEVEL_NAMED);
    node->body = py_block(parser, indent);
    return node;
}

/* NULL if this "match" is only a name. */
static PyNode *accept_match(PyParser *parser, int indent) {
    PyParser attempt = *parser;
    PyNode *node = open_statement(&attempt, PY_MATCH), **end = &node->items;
    if (!py_starts_expression(&attempt))
        return NULL;
    node->value = py_expression_list(&attempt, LEVEL_NAMED);
    if (!py_accept(&attempt, TOKEN_COLON) || !py_accept(&attempt, TOKEN_NEWLINE))
        return NULL;
    *parser = attempt;
    int outer = enter_block(parser, indent);
    for (int inner = parser->lexer.indent; !parser->error && at_column(parser, inner);)
        end = append_clause(parser, end, parse_case(parser, inner));
    parser->block_characters = outer;
    return node;
}

PyNode *py_type_parameters(PyParser *parser) {
    return py_accept(parser, TOKEN_OPEN_SQUARE) ? py_parameters(parser, TOKEN_CLOSE_SQUARE) : NULL;
}

PyNode *py_skipped_block(PyParser *parser, const PyNode *first, int indent) {
    PyLexer *lexer = &parser->lexer;
    PySkipped *body = arena_alloc(parser->arena, sizeof *body);
    parser->blocks_opened++;
    PyIndent header = {indent, parser->block_characters};
    const char *problem =
        py_skip_body(&lexer->end, header, first ? first->text : NULL, parser->arena, body);
    body->is_cython = parser->is_cython;
    if (problem) {
        lexer->start = lexer->end;
        py_fail(parser, problem);
    }
    py_advance(parser);
    py_accept(parser, TOKEN_NEWLINE);
    return &body->node;
}

static PyNode *parse_function(PyParser *parser, int indent) {
    PyNode *node = open_statement(parser, PY_FUNCTION);
    node->text = py_expect_name(parser);
    node->otherwise = py_type_parameters(parser);
    py_expect(parser, TOKEN_OPEN_PAREN);
    node->items = py_parameters(parser, TOKEN_CLOSE_PAREN);
    if (py_accept(parser, TOKEN_ARROW))
        node->annotation = py_expression(parser, LEVEL_TEST);
    bool skip = parser->depth == PY_SKIP_BODIES && py_at(parser, TOKEN_COLON);
    node->body = skip ? py_skipped_block(parser, node->items, indent) : py_block(parser, indent);
    return node;
}

static PyNode *parse_class(PyParser *parser, int indent) {
    PyNode *node = open_statement(parser, PY_CLASS);
    node->text = py_expect_name(parser);
    node->otherwise = py_type_parameters(parser);
    if (py_at(parser, TOKEN_OPEN_PAREN))
        node->items = py_arguments(parser);
    node->body = py_block(parser, indent);
    return node;
}

static PyNode *parse_async(PyParser *parser, int indent) {
    py_advance(parser);
    if (!py_at(parser, TOKEN_DEF) && !py_at(parser, TOKEN_FOR) && !py_at(parser, TOKEN_WITH))
        py_fail(parser, "expected 'def', 'for' or 'with'");
    PyNode *node = py_at(parser, TOKEN_FOR)    ? parse_for(parser, indent)
                   : py_at(parser, TOKEN_WITH) ? parse_with(parser, indent)
                                               : parse_function(parser, indent);
    node->flags |= PY_ASYNC;
    return node;
}

PyNode *py_decorators(PyParser *parser, int indent) {
    PyNode *decorators = NULL, **end = &decorators;
    while (py_accept(parser, TOKEN_AT)) {
        end = py_append(end, py_expression(parser, LEVEL_NAMED));
        if (!py_accept(parser, TOKEN_NEWLINE))
            py_fail(parser, "invalid syntax");
        if (!at_column(parser, indent))
            py_fail(parser, "expected 'def' or 'class'");
    }
    return decorators;
}

static PyNode *parse_decorated(PyParser *parser, int indent) {
    PyNode *decorators = py_decorators(parser, indent);
    bool is_async = py_accept(parser, TOKEN_ASYNC);
    bool is_class = !is_async && py_at(parser, TOKEN_CLASS);
    if (!is_class && !py_at(parser, TOKEN_DEF))
        py_fail(parser, "expected 'def' or 'class'");
    PyNode *node = is_class ? parse_class(parser, indent) : parse_function(parser, indent);
    node->flags = is_async ? PY_ASYNC : 0;
    node->target = decorators;
    return node;
}

static PyNode *accept_compound(PyParser *parser, int indent) {
    switch (parser->lexer.token) {
    case TOKEN_DEF:
        return parse_function(parser, indent);
    case TOKEN_CLASS:
        return parse_class(parser, indent);
    case TOKEN_AT:
        return parse_decorated(parser, indent);
    case TOKEN_ASYNC:
        return parse_async(parser, indent);
    case TOKEN_IF:
        return parse_if(parser, indent);
    case TOKEN_WHILE:
        return parse_while(parser, indent);
    case TOKEN_FOR:
        return parse_for(parser, indent);
    case TOKEN_TRY:
        return parse_try(parser, indent);
    case TOKEN_WITH:
        return parse_with(parser, indent);
    default:
        return py_at_word(parser, "match") ? accept_match(parser, indent) : NULL;
    }
}

PyNode *py_statements(PyParser *parser, int indent) {
    PyNode *statements = NULL, **end = &statements;
    while (at_column(parser, indent)) {
        PyNode **after = parser->is_cython ? cy_accept_statement(parser, indent, end) : NULL;
        if (after) {
            end = after;
            continue;
        }
        size_t blocks_before = parser->blocks_opened;
        PyNode *compound = accept_compound(parser, indent);
        if (!compound)
            end = py_simple_statements(parser, end);
        /* the header parsed, even if the body did not */
        else if (parser->blocks_opened > blocks_before)
            end = py_append(end, compound);
    }
    expect_dedented(parser, indent);
    return statements;
}
