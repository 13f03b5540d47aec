/* Parses Cython's own statements into the Python that they amount to: cpdef gives a function, and
 * a public attribute a property. What only C sees is passed over. */
#include "analyzer/python/syntax/grammar.h"

#include <errno.h>
#include <stdlib.h>

/* What the words before a declaration say, with those of the blocks around it. */
typedef struct Modifiers {
    bool is_cpdef, is_typedef, is_extern, is_public, is_readonly;
} Modifiers;

static bool accept_word(PyParser *parser, const char *word) {
    return py_at_word(parser, word) && py_accept(parser, TOKEN_NAME);
}

static bool at_definition(const PyParser *parser) {
    return py_at_word(parser, "cdef") || py_at_word(parser, "cpdef") ||
           py_at_word(parser, "ctypedef");
}

static bool at_statement_end(const PyParser *parser) {
    return parser->error || py_at(parser, TOKEN_NEWLINE) || py_at(parser, TOKEN_SEMICOLON);
}

static void skip_to_colon(PyParser *parser) {
    while (!at_statement_end(parser) && !py_at(parser, TOKEN_COLON))
        cy_skip(parser, NULL);
}

/* Passes over the rest of a statement. Returns its block; NULL if it has none. */
static PyNode *skip_statement(PyParser *parser, const PyNode *first_parameter, int indent) {
    skip_to_colon(parser);
    if (py_at(parser, TOKEN_COLON))
        return py_skipped_block(parser, first_parameter, indent);
    py_accept(parser, TOKEN_SEMICOLON);
    py_accept(parser, TOKEN_NEWLINE);
    return NULL;
}

static PyNode *named_node(PyParser *parser, PyKind kind, const char *text, uint32_t line) {
    PyNode *node = py_node(parser, kind);
    node->text = str_intern(text);
    node->line = line;
    return node;
}

static PyNode **append_property(PyParser *parser, PyNode **end, const PyNode *declared,
                                bool is_writable) {
    PyNode *getter = named_node(parser, PY_FUNCTION, declared->text, declared->line);
    getter->target = named_node(parser, PY_NAME, "property", declared->line);
    getter->annotation = declared->annotation;
    end = py_append(end, getter);
    if (!is_writable)
        return end;
    PyNode *setter = named_node(parser, PY_FUNCTION, declared->text, declared->line);
    setter->target = named_node(parser, PY_ATTRIBUTE, "setter", declared->line);
    setter->target->value = named_node(parser, PY_NAME, declared->text, declared->line);
    return py_append(end, setter);
}

/* "property name:", with __get__ and __set__ in its block. */
static PyNode **parse_property(PyParser *parser, int indent, PyNode **end) {
    py_advance(parser);
    const PyNode *name = py_name(parser);
    bool is_writable = false;
    FOR_EACH_NODE (method, py_block(parser, indent))
        is_writable |= method->kind == PY_FUNCTION && str_equal(method->text, "__set__");
    return parser->error ? end : append_property(parser, end, name, is_writable);
}

static PyNode **parse_class(PyParser *parser, int indent, PyNode **end) {
    PyNode *class = py_node(parser, PY_CLASS);
    py_advance(parser);
    class->flags = PY_CDEF;
    class->text = py_expect_name(parser);
    if (py_at(parser, TOKEN_OPEN_PAREN))
        class->items = py_arguments(parser);
    skip_to_colon(parser);
    if (!py_at(parser, TOKEN_COLON)) { /* a forward declaration */
        skip_statement(parser, NULL, indent);
        return end;
    }
    class->body = py_block(parser, indent);
    return py_append(end, class);
}

/* Consumes a colon. Returns the column of the lines below it; PY_NO_MORE_LINES if the block is the
 * rest of this line. */
static int open_block(PyParser *parser, int indent) {
    py_expect(parser, TOKEN_COLON);
    if (!py_accept(parser, TOKEN_NEWLINE))
        return PY_NO_MORE_LINES;
    if (parser->lexer.indent <= indent)
        py_fail(parser, "expected an indented block");
    return parser->lexer.indent;
}

static bool continues_block(const PyParser *parser, int column) {
    return column != PY_NO_MORE_LINES && parser->lexer.indent == column;
}

/* The value of an enumerator that states none; NULL if the one before it is no plain number. */
static PyNode *value_after(PyParser *parser, const PyNode *previous) {
    if (!previous)
        return named_node(parser, PY_CONSTANT, "0", parser->lexer.start.line);
    const PyNode *value = previous->value;
    char *rest = NULL;
    errno = 0;
    long long number = value && value->kind == PY_CONSTANT ? strtoll(value->text, &rest, 10) : 0;
    if (!rest || *rest || errno || number >= INT32_MAX)
        return NULL;
    return named_node(parser, PY_CONSTANT, str_format("%lld", number + 1), value->line);
}

static PyNode *parse_enumerators(PyParser *parser, int indent, bool is_extern) {
    PyNode *first = NULL, *last = NULL;
    int column = open_block(parser, indent);
    do {
        if (!py_accept(parser, TOKEN_PASS))
            py_accept(parser, TOKEN_STRING);
        while (py_at(parser, TOKEN_NAME)) {
            PyNode *item = py_node(parser, PY_ASSIGN);
            item->target = py_name(parser);
            py_accept(parser, TOKEN_STRING);
            item->value = py_accept(parser, TOKEN_ASSIGN) ? py_expression(parser, LEVEL_TEST)
                                                          : value_after(parser, last);
            if (is_extern) /* the C header decides */
                item->value = NULL;
            last = *(last ? &last->next : &first) = item;
            if (!py_accept(parser, TOKEN_COMMA))
                break;
        }
        if (!py_accept(parser, TOKEN_NEWLINE))
            py_fail(parser, "invalid syntax");
    } while (continues_block(parser, column));
    return parser->error ? NULL : first;
}

static PyNode **parse_enum(PyParser *parser, int indent, Modifiers modifiers, PyNode **end) {
    PyNode *node = py_node(parser, PY_CPDEF_ENUM);
    py_advance(parser);
    if (py_accept(parser, TOKEN_CLASS) || accept_word(parser, "struct"))
        node->kind = PY_CLASS;
    if (py_at(parser, TOKEN_NAME) || node->kind == PY_CLASS)
        node->text = py_expect_name(parser);
    node->items = named_node(parser, PY_NAME, "enum.IntEnum", node->line);
    skip_to_colon(parser);
    if (!py_at(parser, TOKEN_COLON)) {
        skip_statement(parser, NULL, indent);
        return end;
    }
    node->body = parse_enumerators(parser, indent, modifiers.is_extern);
    return parser->error ? end : py_append(end, node);
}

static PyNode **parse_cpdef_function(PyParser *parser, int indent, PyNode **end) {
    PyNode *function = py_node(parser, PY_FUNCTION);
    cy_declarator(parser, function);
    if (function->annotation && str_equal(function->annotation->text, "void"))
        function->annotation = NULL;
    if (!py_accept(parser, TOKEN_OPEN_PAREN)) { /* old versions take it for cdef */
        skip_statement(parser, NULL, indent);
        return end;
    }
    function->items = py_parameters(parser, TOKEN_CLOSE_PAREN);
    if (parser->error)
        return end;
    function->body = skip_statement(parser, function->items, indent);
    return py_append(end, function);
}

/* NULL if the initial value is written in a way that only C has. */
static PyNode *accept_initializer(PyParser *parser) {
    PyParser attempt = *parser;
    PyNode *value = py_accept(&attempt, TOKEN_ASSIGN) ? py_expression(&attempt, LEVEL_TEST) : NULL;
    if (attempt.error)
        return NULL;
    *parser = attempt;
    return value;
}

/* C variables or attributes. A cdef function starts alike, and is kept without its parameters. */
static PyNode **parse_variables(PyParser *parser, int indent, Modifiers modifiers, PyNode **end) {
    PyNode *type = NULL;
    do {
        PyNode *variable = py_node(parser, PY_C_VARIABLE);
        cy_declarator(parser, variable);
        if (parser->error)
            break;
        if (py_at(parser, TOKEN_OPEN_PAREN)) {
            variable->kind = PY_FUNCTION;
            variable->flags = PY_CDEF;
            variable->body = skip_statement(parser, NULL, indent);
            return variable->body ? py_append(end, variable) : end;
        }
        variable->value = accept_initializer(parser);
        type = variable->annotation = type ? type : variable->annotation;
        if (modifiers.is_public || modifiers.is_readonly)
            append_property(parser, &variable->body, variable, modifiers.is_public);
        end = py_append(end, variable);
        while (!at_statement_end(parser) && !py_at(parser, TOKEN_COMMA) &&
               !py_at(parser, TOKEN_COLON) && !py_at(parser, TOKEN_LAMBDA))
            cy_skip(parser, NULL);
    } while (py_accept(parser, TOKEN_COMMA) && !at_statement_end(parser));
    skip_statement(parser, NULL, indent);
    return end;
}

static void parse_modifiers(PyParser *parser, Modifiers *modifiers) {
    for (;; py_advance(parser)) {
        if (py_at_word(parser, "cpdef"))
            modifiers->is_cpdef = true;
        else if (py_at_word(parser, "ctypedef"))
            modifiers->is_typedef = true;
        else if (py_at_word(parser, "extern"))
            modifiers->is_extern = true;
        else if (py_at_word(parser, "public"))
            modifiers->is_public = true;
        else if (py_at_word(parser, "readonly"))
            modifiers->is_readonly = true;
        else if (!py_at_word(parser, "cdef") && !py_at_word(parser, "api") &&
                 !py_at_word(parser, "inline") && !py_at_word(parser, "nogil"))
            return;
    }
}

static bool at_compile_time_branch(const PyParser *parser) {
    return py_at_word(parser, "IF") || py_at_word(parser, "ELIF") || py_at_word(parser, "ELSE");
}

static bool at_c_type_definition(const PyParser *parser) {
    static const char *const words[] = {"struct", "union", "enum", "packed", "cppclass", "fused"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (py_at_word(parser, words[i]))
            return true;
    return false;
}

static PyNode **parse_declaration(PyParser *parser, int indent, Modifiers modifiers, PyNode **end);

static PyNode **parse_declarations(PyParser *parser, int indent, Modifiers modifiers,
                                   PyNode **end) {
    skip_to_colon(parser);
    int column = open_block(parser, indent);
    py_descend(parser);
    do
        end = parse_declaration(parser, parser->lexer.indent, modifiers, end);
    while (continues_block(parser, column));
    parser->nesting--;
    return end;
}

static PyNode **parse_declaration(PyParser *parser, int indent, Modifiers modifiers, PyNode **end) {
    parse_modifiers(parser, &modifiers);
    if (parser->error)
        return end;
    if (py_at(parser, TOKEN_COLON) || py_at(parser, TOKEN_FROM) || at_compile_time_branch(parser))
        return parse_declarations(parser, indent, modifiers, end);
    if (py_at(parser, TOKEN_CLASS) && !modifiers.is_extern)
        return parse_class(parser, indent, end);
    if (modifiers.is_cpdef && py_at_word(parser, "enum"))
        return parse_enum(parser, indent, modifiers, end);
    bool starts_type = py_at(parser, TOKEN_NAME) || py_at(parser, TOKEN_OPEN_PAREN);
    if (starts_type && !modifiers.is_typedef && !at_c_type_definition(parser)) {
        if (modifiers.is_cpdef)
            return parse_cpdef_function(parser, indent, end);
        if (!modifiers.is_extern)
            return parse_variables(parser, indent, modifiers, end);
    }
    skip_statement(parser, NULL, indent);
    return end;
}

/* NULL if the decorators are those of a def or a plain class. */
static PyNode **accept_decorated(PyParser *parser, int indent, PyNode **end) {
    PyParser attempt = *parser;
    PyNode *decorators = py_decorators(&attempt, indent);
    if (!at_definition(&attempt))
        return NULL;
    *parser = attempt;
    PyNode **after = parse_declaration(parser, indent, (Modifiers){0}, end);
    if (after != end)
        (*end)->target = decorators;
    return after;
}

/* Every branch of IF counts, as its condition is known only to the build. */
static PyNode **parse_compile_time_branch(PyParser *parser, int indent, PyNode **end) {
    PyNode *node = py_node(parser, PY_IF);
    node->value = py_name(parser);
    skip_to_colon(parser);
    node->body = py_block(parser, indent);
    return py_append(end, node);
}

static PyNode **parse_include(PyParser *parser, int indent, PyNode **end) {
    PyNode *node = py_node(parser, PY_INCLUDE);
    py_advance(parser);
    node->text = py_strings(parser)->text;
    skip_statement(parser, NULL, indent);
    return py_append(end, node);
}

PyNode **cy_accept_statement(PyParser *parser, int indent, PyNode **end) {
    if (py_at(parser, TOKEN_AT))
        return accept_decorated(parser, indent, end);
    if (at_definition(parser))
        return parse_declaration(parser, indent, (Modifiers){0}, end);
    if (at_compile_time_branch(parser))
        return parse_compile_time_branch(parser, indent, end);
    if (py_at_word(parser, "property") && py_peek(parser) == TOKEN_NAME)
        return parse_property(parser, indent, end);
    if (py_at_word(parser, "include") && py_peek(parser) == TOKEN_STRING)
        return parse_include(parser, indent, end);
    if (!py_at_word(parser, "DEF"))
        return NULL;
    skip_statement(parser, NULL, indent);
    return end;
}
