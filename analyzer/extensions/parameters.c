#include "analyzer/extensions/parameters.h"

#include "analyzer/extensions/probe.h"
#include "analyzer/extensions/type_layout.h"
#include "analyzer/python/syntax/parser.h"
#include "analyzer/python/syntax/unparse.h"
#include "signatures/model/python/parameter.h"

#include <string.h>

Str spell_constant(const Object *object) {
    enum { LONGEST_STRING = 60 };
    if (!object_is(object, OBJECT_STRING))
        return object ? object->literal : NULL;
    bool is_short = object->text && str_length(object->text) <= LONGEST_STRING;
    return is_short ? py_unparse(&(PyNode){.kind = PY_STRING, .text = object->text}) : NULL;
}

Str spell_default(const Object *object) {
    Str constant = spell_constant(object);
    return constant ? constant : str_intern("...");
}

const Type *type_from_text(Str text) {
    AUTO(arena_free) Arena arena = {0};
    const PyNode *expression = text ? py_parse_expression(text, &arena) : NULL;
    return text && *text
               ? type_named(TYPE_VERBATIM, expression ? py_unparse_annotation(expression) : text)
               : NULL;
}

Member unnamed_parameter(size_t position) {
    return (Member){.kind = MEMBER_PARAMETER,
                    .name = str_format("arg%zu", position),
                    .flags = FLAGS(FLAG_POSITIONAL_ONLY)};
}

/* CPython takes a docstring that starts "name(...)\n--\n\n" for a signature. In it, "$" marks the
 * parameter that is bound already. */
static bool read_text_signature(const Object *scope, const char *doc, Overload *overload) {
    const char *open = doc ? doc + strcspn(doc, "( \n") : NULL,
               *close = doc ? strstr(open, ")\n--\n\n") : NULL;
    if (!close || *open != '(')
        return false;
    bool is_bound = open[1] == '$';
    AUTO(text_free) Text source = {0};
    AUTO(arena_free) Arena arena = {0};
    text_printf(&source, "def f(%.*s): pass\n", (int)(close - open - 1 - is_bound),
                open + 1 + is_bound);
    PyModule module = py_parse(text_string(&source), PY_SKIP_BODIES, &arena);
    if (module.error || !module.statements)
        return false;
    FOR_EACH_NODE (node, module.statements->items)
        if (node != module.statements->items ||
            !(is_bound || (scope->kind == OBJECT_CLASS && word_in(node->text, "self cls"))))
            VEC_PUSH(&overload->parameters, py_parameter(node));
    return true;
}

/* What runs wins, but the text knows the defaults, and the names of positional parameters. */
static void add_description(Overload *found, const Overload *described) {
    for (size_t i = 0; i < found->parameters.count && i < described->parameters.count; i++) {
        Member *parameter = &found->parameters.items[i];
        const Member *description = &described->parameters.items[i];
        if (HAS(parameter, POSITIONAL_ONLY) && parameter_has_position(description))
            parameter->name = description->name;
        if (parameter->name == description->name && parameter->value && description->value)
            parameter->value = description->value;
    }
}

void function_find_parameters(Runtime *runtime, const Object *scope, Object *function) {
    unsigned convention = function->method.convention;
    if (function->overloads.count || !function->method.code)
        return;
    Overload described = {0}, plain = {.has_self = function->is_cython && !function->is_c_method};
    /* No tool writes `self` into a constructor's. Those written by hand tend to leave out defaults
     * and **kwargs. */
    const char *doc = function->method.doc;
    bool is_by_hand = function->is_slot && doc && starts_with(doc + strcspn(doc, "( \n"), "(self");
    bool is_described = !is_by_hand && read_text_signature(scope, doc, &described);
    if (convention & METH_O)
        VEC_PUSH(&plain.parameters, unnamed_parameter(0));
    if (convention & (METH_NOARGS | METH_O))
        function_add_overload(function, &plain);
    else
        probe_function(runtime, scope, function);
    if (function->overloads.count == 1)
        add_description(function->overloads.items, &described);
    else if (is_described && !function->overloads.count)
        function_add_overload(function, &described);
    VEC_FREE(&described.parameters);
    VEC_FREE(&plain.parameters);
}
