/* Reads where a function's result and a variable's value plainly come from. results.c resolves the
 * names, once the modules are linked. */
#include "analyzer/python/reading.h"
#include "analyzer/python/syntax/unparse.h"

#include <string.h>

enum { MOST_SOURCES = 32, MOST_INDIRECTIONS = 2, MOST_STEPS = 1 << 19 };

typedef struct Search {
    ModuleParser *reading;
    const PyNode *function;
    PyNodes assignments; /* in the function */
    const Provenance *found;
    size_t count;
} Search;

static bool add(Search *search, Provenance source) {
    source.next = search->found;
    search->found = arena_copy(&search->reading->codebase->arena, &source, sizeof source);
    return source.name && ++search->count <= MOST_SOURCES;
}

static const PyNode *parameter_named(const PyNode *function, Str name) {
    FOR_EACH_NODE (parameter, function ? function->items : NULL)
        if (parameter->text == name)
            return parameter;
    return NULL;
}

/* The dotted name, unless it starts with a parameter other than self or cls. */
static Str outer_name(const Search *search, const PyNode *node) {
    if (node->kind == PY_CALL && py_is_name(node->value, "type") && py_is_name(node->items, "self"))
        return str_intern("cls");
    const PyNode *first = node;
    while (first->kind == PY_ATTRIBUTE)
        first = first->value;
    if (first->kind != PY_NAME)
        return NULL;
    if (node->value == first && str_equal(node->text, "__class__") && py_is_name(first, "self"))
        return str_intern("cls");
    bool is_parameter = parameter_named(search->function, first->text) &&
                        !py_is_name(first, "self") && !py_is_name(first, "cls");
    return is_parameter ? NULL : py_unparse(node);
}

static bool add_expression(Search *search, const PyNode *node, ResultForm form, int depth);

/* A local name may hold whatever the function assigns to it. */
static bool add_name(Search *search, const PyNode *name, ResultForm form, int depth) {
    bool is_local = false;
    search->reading->provenance_steps += search->assignments.count / 16;
    if (search->reading->provenance_steps > MOST_STEPS)
        return false;
    FOR_EACH (assignment, search->assignments) {
        const PyNode *target = (*assignment)->target;
        if (target->kind == PY_ATTRIBUTE || target->kind == PY_SUBSCRIPT ||
            (target->kind == PY_NAME ? target->text != name->text
                                     : !py_count_name(target, name->text)))
            continue;
        if (target->kind != PY_NAME || depth == MOST_INDIRECTIONS ||
            !add_expression(search, (*assignment)->value, form, depth + 1))
            return false;
        is_local = true;
    }
    const PyNode *parameter = parameter_named(search->function, name->text);
    if (parameter && parameter->annotation && !parameter->flags)
        return add(search,
                   (Provenance){BY_ANNOTATION, form,
                                reading_type(search->reading, parameter->annotation)->name, NULL});
    if (is_local && !parameter)
        return true;
    return add(search, (Provenance){BY_NAME, form, outer_name(search, name), NULL});
}

/* Returns false if the expression may give something that is not known. */
static bool add_expression(Search *search, const PyNode *node, ResultForm form, int depth) {
    if (!node || (node->kind == PY_CONSTANT && str_equal(node->text, "None")))
        return true;
    if (node->kind == PY_NAME)
        return add_name(search, node, form, depth);
    if (node->kind == PY_ATTRIBUTE)
        return add(search, (Provenance){BY_NAME, form, outer_name(search, node), NULL});
    if (node->kind == PY_CONDITIONAL)
        return add_expression(search, node->body, form, depth) &&
               add_expression(search, node->otherwise, form, depth);
    if (node->kind == PY_UNARY && str_equal(node->text, "await"))
        return add_expression(search, node->value, form, depth);
    if (node->kind == PY_CALL) {
        bool is_of_item = node->value->kind == PY_SUBSCRIPT;
        Str name = outer_name(search, is_of_item ? node->value->value : node->value);
        return add(search, (Provenance){is_of_item ? BY_CALL_OF_ITEM : BY_CALL, form, name, NULL});
    }
    if (form != RESULT_OBJECT)
        return false;
    bool is_display = node->kind == PY_LIST || node->kind == PY_TUPLE || node->kind == PY_DICT;
    FOR_EACH_NODE (item, node->kind == PY_COMPREHENSION ? node->value
                         : is_display                   ? node->items
                                                        : NULL)
        if (item->kind == PY_PAIR ? !add_expression(search, item->value, RESULT_VALUES, depth)
                                  : !add_expression(search, item, RESULT_ITEMS, depth))
            return false;
    return is_display || node->kind == PY_COMPREHENSION;
}

/* Whether the body only returns a call that passes each parameter on. */
static bool only_forwards(const PyNode *function, const PyNode *body) {
    body = py_without_docstring(body);
    while (body && body->next &&
           (body->kind == PY_FROM || body->kind == PY_ASSIGN || strstr(leaf_name(body), "warn")))
        body = body->kind == PY_ASSIGN && body->value && body->value->kind > PY_FSTRING
                   ? NULL
                   : body->next;
    const PyNode *call = py_is_statement(body, "return") ? body->items : NULL;
    if (!call || call->kind != PY_CALL || !function->items)
        return false;
    size_t count = 0;
    FOR_EACH_NODE (parameter, function->items)
        count += !word_in(parameter->text, "self cls");
    FOR_EACH_NODE (argument, call->items) {
        const PyNode *value = argument->kind == PY_NAME ? argument : argument->value;
        if (!count-- || argument->kind == PY_ATTRIBUTE || !value || value->kind != PY_NAME ||
            !parameter_named(function, value->text))
            return false;
    }
    return !count;
}

static bool is_context_manager(const PyNode *function) {
    FOR_EACH_NODE (decorator, function->target)
        if (ends_with(leaf_name(decorator), "contextmanager"))
            return true;
    return false;
}

/* An annotation tells the result, unless it is that of a context manager or stands for self. */
static void read_annotated_result(Search *search, const PyNode *function, Binding *binding) {
    Str own = py_unparse_annotation(function->items ? function->items->annotation : NULL);
    Str result = binding->type->name;
    if (is_context_manager(function))
        add(search, (Provenance){BY_ANNOTATION, RESULT_CONTEXT, result, NULL});
    else if (own && function->items && word_in(function->items->text, "self cls") &&
             (own == result || own == str_format("type[%s]", result)))
        add(search, (Provenance){BY_NAME, RESULT_OBJECT, str_intern("self"), NULL});
    binding->provenance = search->found;
}

static const char *after_last_return(const PySkipped *body) {
    static const char word[] = "return ";
    const char *end = body->source + body->length;
    while ((end = memrchr(body->source, *word, (size_t)(end - body->source))))
        if (end + strlen(word) <= body->source + body->length && starts_with(end, word))
            return end + strlen(word);
    return NULL;
}

/* Most functions end in a return whose first words rule a class out, and then need no parsing. */
static bool may_return_object(const PyNode *function) {
    const PySkipped *body = (const PySkipped *)function->body;
    if (!body || body->node.kind != PY_SKIPPED)
        return body != NULL;
    const char *last = after_last_return(body);
    size_t length = last ? identifier_length(last) : 0;
    if (!last || !length)
        return last && strchr("[{(", *last);
    Str name = str_find(last, length);
    const PyNode *parameter = parameter_named(function, name);
    if (parameter && !parameter->annotation && !word_in(name, "self cls"))
        return false;
    return last[length] != ',' && (last[length] != ' ' || !strchr("+-*/=<>!%&|", last[length + 1]));
}

void read_result(ModuleParser *reading, const PyNode *function, Binding *binding) {
    Search search = {.reading = reading, .function = function};
    if (binding->type) {
        read_annotated_result(&search, function, binding);
        return;
    }
    bool yields = py_mentions(function, "yield ");
    if (reading->is_stub || (!yields && !may_return_object(function)))
        return;
    const PyNode *body = reading_body(reading, function);
    AUTO_VEC PyNodes exits = {0};
    py_find(body, PY_ASSIGN, false, &search.assignments);
    py_find(body, yields ? PY_UNARY : PY_SIMPLE, false, &exits);
    ResultForm form = !yields ? (only_forwards(function, body) ? RESULT_SAME : RESULT_OBJECT)
                      : is_context_manager(function) ? RESULT_CONTEXT
                                                     : RESULT_ITEMS;
    bool is_known = true;
    FOR_EACH (exit, exits)
        if (is_known && word_in((*exit)->text, "return yield"))
            is_known = add_expression(&search, yields ? (*exit)->value : (*exit)->items, form, 0);
    binding->provenance = is_known ? search.found : NULL;
    VEC_FREE(&search.assignments);
}

void read_value(ModuleParser *reading, Binding *binding, const PyNode *value) {
    Search search = {.reading = reading};
    if (value && value->kind == PY_SUBSCRIPT && !binding->parent->class &&
        is_upper(binding->name[*binding->name == '_'])) {
        binding->aliased = py_unparse_annotation(value);
        /* Such an alias is no class, which matters where it replaces one. */
        if (word_in(leaf_name(value), "Literal Optional Union Annotated"))
            binding->value = str_format("%s[...]", leaf_name(value));
    }
    if (add_expression(&search, value, RESULT_OBJECT, 0))
        binding->provenance = search.found;
}

void read_attribute_values(ModuleParser *reading, Scope *scope, const PyNode *function) {
    Search search = {.reading = reading, .function = function};
    if (!function->items || !function->body || !function->body->items)
        return;
    py_find(reading_body(reading, function), PY_ASSIGN, false, &search.assignments);
    AUTO(map_free) Map unknown = {0};
    FOR_EACH (assignment, search.assignments) {
        const PyNode *target = (*assignment)->target, *annotation = (*assignment)->annotation;
        Binding *field =
            target->kind == PY_ATTRIBUTE && py_is_name(target->value, function->items->text)
                ? scope_find(scope, target->text)
                : NULL;
        if (!field || field->kind != BINDING_VALUE || map_has(&unknown, field))
            continue;
        search.found = field->provenance;
        search.count = 0;
        bool is_known = annotation
                            ? add(&search, (Provenance){BY_ANNOTATION, RESULT_OBJECT,
                                                        py_unparse_annotation(annotation), NULL})
                            : add_expression(&search, (*assignment)->value, RESULT_OBJECT, 0);
        field->provenance = is_known ? search.found : NULL;
        if (!is_known)
            map_add(&unknown, field);
    }
    VEC_FREE(&search.assignments);
}
