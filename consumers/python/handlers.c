/* Which exceptions a handler takes, and whether the program then carries on without the use. */
#include "consumers/python/tracer.h"

#include <string.h>

unsigned exceptions_named(const PyNode *node) {
    if (!node || (node->text && word_in(node->text, "Exception BaseException")))
        return EXCEPTION_ANY;
    unsigned all = 0;
    FOR_EACH_NODE (item, node->items)
        all |= exceptions_named(item);
    if (!node->text)
        return all;
    return str_equal(node->text, "ImportError") ? EXCEPTION_IMPORT | EXCEPTION_MODULE
           : word_in(node->text, "ModuleNotFoundError PackageNotFoundError") ? EXCEPTION_MODULE
           : str_equal(node->text, "AttributeError")                         ? EXCEPTION_ATTRIBUTE
           : str_equal(node->text, "NameError")                              ? EXCEPTION_NAME
           : str_equal(node->text, "TypeError")                              ? EXCEPTION_TYPE
                                                                             : EXCEPTION_OTHER;
}

static bool gives_up(const PyNode *statement) {
    return py_is_statement(statement, "raise") ||
           (statement->kind == PY_CALL && word_in(leaf_name(statement), "exit _exit abort fail"));
}

static bool logs(const PyNode *statement) {
    const char *name = statement->kind == PY_CALL ? leaf_name(statement) : "";
    return starts_with(name, "print") || starts_with(name, "warn") || starts_with(name, "log") ||
           word_in(name, "debug info error exception critical");
}

/* Whether the statement does or gives something in place of what failed. */
static bool falls_back(const PyNode *statement) {
    if (statement->kind != PY_SIMPLE)
        return statement->kind != PY_STRING;
    return py_is_statement(statement, "return") && statement->items &&
           statement->items->kind != PY_CONSTANT;
}

/* A variable may hold the classes, as after `ERRORS = (ImportError, OSError)`. */
static unsigned exceptions_held(const Value *value) {
    unsigned all = value->kind == VALUE_FOREIGN
                       ? exceptions_named(&(PyNode){.text = str_intern(python_leaf(value->text))})
                       : 0;
    for (long i = 0; value->kind == VALUE_TUPLE && i < value->number; i++)
        all |= exceptions_held(value->items[i]);
    return all;
}

unsigned exceptions_handled(Frame *frame, const PyNode *handler) {
    unsigned named = exceptions_named(handler->value);
    if (handler->value && handler->value->kind == PY_NAME)
        named |= exceptions_held(look_up(frame, handler->value->text));
    bool is_broad = named == EXCEPTION_ANY, keeps = false, reports = false, has_fallback = false;
    FOR_EACH_NODE (statement, handler->body) {
        bool mentions = handler->text && py_count_name(statement, handler->text);
        bool is_plain = !statement->body;
        if (gives_up(statement))
            return 0;
        reports |= logs(statement);
        keeps |= mentions && is_plain && !logs(statement);
        has_fallback |= !logs(statement) && !(mentions && is_plain) && falls_back(statement);
    }
    AUTO_VEC PyNodes statements = {0};
    py_find(is_broad ? handler->body : NULL, PY_SIMPLE, false, &statements);
    bool may_raise = false;
    FOR_EACH (statement, statements)
        may_raise |= gives_up(*statement);
    /* A program that notes why an import failed still goes on without it. */
    bool only_records = may_raise || (!has_fallback && (keeps || (reports && is_broad)));
    return only_records ? named & (EXCEPTION_IMPORT | EXCEPTION_MODULE | EXCEPTION_OTHER) : named;
}
