/* The objects that come out of the package: results, attributes, and the elements of containers. */
#include "analyzer/python/syntax/parser.h"
#include "consumers/python/tracer.h"

const Value *value_holding(Frame *frame, ResultForm form, const Value *element) {
    bool is_worth = element->kind == VALUE_INSTANCE || element->kind == VALUE_TUPLE;
    return is_worth
               ? value_new(frame, (Value){.kind = VALUE_HOLDER, .form = form, .element = element})
               : value_unknown(element->versioned);
}

const Value *result_of(Frame *frame, Resolution found, const Entity *receiver, Str path) {
    PythonView *view = frame->tracer->view;
    Result result = python_result(view, found);
    const Entity *class = receiver;
    if (!str_equal(result.path, RESULT_SELF)) {
        Resolution there = result.path ? python_resolve(view, result.path) : (Resolution){0};
        class = result.path ? python_class(view, result.path) : NULL;
        class = class || there.reach != REACH_FOUND || there.field ? class : there.entity;
    }
    if (!class || class->kind != ENTITY_CLASS) {
        /* A literal or another package's object is none of this package's concern. */
        bool is_plain = result.path || (found.field ? found.field->value || found.field->type
                                                    : found.entity->kind == ENTITY_VARIABLE &&
                                                          found.entity->value);
        return is_plain ? value_unknown(false) : value_new(frame, (Value){.text = path});
    }
    const Value *object = value_new(
        frame,
        (Value){.kind = VALUE_INSTANCE, .approximate = true, .text = class->name, .entity = class});
    return result.form ? value_holding(frame, result.form, object) : object;
}

/* What a special method of the package's class returns. */
static const Value *special_result(Frame *frame, const Value *object, const char *method) {
    Resolution found = python_attribute(frame->tracer->view, object->entity, str_intern(method));
    return found.reach == REACH_FOUND && !found.field
               ? result_of(frame, found, object->entity,
                           str_format("%s.%s()", object->text, method))
               : NULL;
}

static const Value *instance_element(Frame *frame, const Value *object, ResultForm form) {
    static const char *const methods[][2] = {[RESULT_ITEMS] = {"__iter__", "__aiter__"},
                                             [RESULT_VALUES] = {"__getitem__", "__getitem__"},
                                             [RESULT_CONTEXT] = {"__enter__", "__aenter__"}};
    const Value *result = special_result(frame, object, methods[form][0]);
    result = result ? result : special_result(frame, object, methods[form][1]);
    if (result && form == RESULT_ITEMS && result->kind != VALUE_UNKNOWN)
        result = result->kind == VALUE_HOLDER ? result->element
                                              : special_result(frame, result, "__next__");
    return result ? result : value_unknown(false);
}

const Value *element_of(Frame *frame, const Value *value, ResultForm form) {
    if (value->kind == VALUE_INSTANCE)
        return instance_element(frame, value, form);
    if (value->kind == VALUE_HOLDER &&
        (value->form == form || (form == RESULT_VALUES && value->form == RESULT_ITEMS)))
        return value->element;
    if (value->kind == VALUE_UNKNOWN && value->text)
        return value;
    const Value *common = NULL;
    for (long i = 0; value->kind == VALUE_TUPLE && form != RESULT_CONTEXT && i < value->number; i++)
        common = value_either(common, value->items[i], false);
    return common && common->kind == VALUE_INSTANCE ? common : value_unknown(value->versioned);
}

const Value *call_on_holder(Frame *frame, Str name, const Value *holder) {
    bool is_mapping = holder->kind == VALUE_HOLDER && holder->form == RESULT_VALUES;
    if (holder->kind != VALUE_HOLDER && (holder->kind != VALUE_TUPLE || holder->versioned))
        return NULL;
    const Value *element = element_of(frame, holder, is_mapping ? RESULT_VALUES : RESULT_ITEMS);
    if (word_in(name, is_mapping ? "get pop" : "next pop min max"))
        return element;
    if (word_in(name, is_mapping ? "values" : "list tuple set sorted reversed iter copy"))
        return holder->kind == VALUE_TUPLE && word_in(name, "list tuple")
                   ? holder
                   : value_holding(frame, RESULT_ITEMS, element);
    if (!str_equal(name, is_mapping ? "items" : "enumerate"))
        return NULL;
    const Value *pair[] = {value_unknown(false), element};
    return value_holding(frame, RESULT_ITEMS, value_tuple(frame, pair, COUNT_OF(pair)));
}

/* Optional[X] or X | None. */
static bool is_optional(const PyNode *annotation) {
    return (annotation->kind == PY_SUBSCRIPT && str_equal(annotation->value->text, "Optional")) ||
           (annotation->kind == PY_BINARY && str_equal(annotation->value->text, "None"));
}

static const Value *annotated_object(Frame *frame, const PyNode *annotation) {
    if (annotation && annotation->kind == PY_STRING)
        annotation = py_parse_expression(annotation->text, &frame->tracer->arena);
    if (!annotation || (annotation->kind != PY_NAME && annotation->kind != PY_ATTRIBUTE))
        return value_unknown(false);
    Frame silent = {.tracer = frame->tracer, .scope = frame->scope, .ended = true};
    Value object = *evaluate(&silent, annotation);
    VEC_FREE(&silent.journal);
    if (object.kind != VALUE_ENTITY || object.entity->kind != ENTITY_CLASS)
        return value_unknown(false);
    object.kind = VALUE_INSTANCE;
    object.approximate = true;
    return value_new(frame, object);
}

const Value *evaluate_annotation(Frame *frame, const PyNode *annotation) {
    if (annotation && annotation->kind == PY_STRING)
        annotation = py_parse_expression(annotation->text, &frame->tracer->arena);
    if (annotation && is_optional(annotation))
        annotation = annotation->target;
    if (!annotation || annotation->kind != PY_SUBSCRIPT)
        return annotated_object(frame, annotation);
    Str head = str_lower(leaf_name(annotation));
    const PyNode *first =
        annotation->target->kind == PY_TUPLE ? annotation->target->items : annotation->target;
    const PyNode *second = first && annotation->target->kind == PY_TUPLE ? first->next : NULL;
    if (word_in(head, "dict mapping mutablemapping ordereddict"))
        return value_holding(frame, RESULT_VALUES, annotated_object(frame, second));
    if (word_in(head, "list set tuple sequence iterable iterator collection") &&
        (!second || str_equal(second->text, "...")))
        return value_holding(frame, RESULT_ITEMS, annotated_object(frame, first));
    return annotated_object(frame, annotation->value);
}
