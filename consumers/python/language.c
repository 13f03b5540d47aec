/* Code that only a later Python can run. Function bodies that are not called are not looked at. */
#include "consumers/python/interpreter.h"

typedef struct Feature {
    const char *name; /* NULL for none */
    unsigned minor;   /* of the Python that brings it */
    bool is_syntax;   /* else it raises a TypeError */
} Feature;

static bool is_builtin_class(Frame *frame, const PyNode *node, const char *names) {
    return node->kind == PY_NAME && word_in(node->text, names) &&
           look_up(frame, node->text)->text == node->text;
}

static bool is_plain_type(Frame *frame, const PyNode *node) {
    return (node->kind == PY_CONSTANT && str_equal(node->text, "None")) ||
           is_builtin_class(frame, node, "bool bytes dict float int list set str tuple");
}

static Feature feature_of(Frame *frame, const PyNode *node) {
    if (node->kind == PY_SUBSCRIPT &&
        is_builtin_class(frame, node->value, "dict frozenset list set tuple type"))
        return (Feature){"generic built-in types", 9, false};
    /* Other classes may have an operator of their own for it. */
    if (node->kind == PY_BINARY && str_equal(node->text, "|") &&
        is_plain_type(frame, node->target) && is_plain_type(frame, node->value))
        return (Feature){"unions written with |", 10, false};
    if (node->kind == PY_MATCH)
        return (Feature){"the match statement", 10, true};
    bool is_definition = node->kind == PY_FUNCTION || node->kind == PY_CLASS;
    if (node->kind == PY_TYPE || (is_definition && node->otherwise))
        return (Feature){"type parameter syntax", 12, true};
    return (Feature){0};
}

void check_language(Frame *frame, const PyNode *node) {
    unsigned python = frame->tracer->python;
    Feature feature = python && python < 12 ? feature_of(frame, node) : (Feature){0};
    if (python >= feature.minor)
        return;
    Problem problem = {.name = str_intern(feature.name),
                       .cause = feature.is_syntax ? CAUSE_NEWER_SYNTAX : CAUSE_NEWER_TYPES,
                       .subject = str_format("3.%u", feature.minor)};
    record_use(frame, node, (PythonUse){.problem = problem, .fails = true},
               feature.is_syntax ? EXCEPTION_OTHER : EXCEPTION_TYPE);
}
