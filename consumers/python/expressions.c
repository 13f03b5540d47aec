/* The values of expressions. */
#include "analyzer/python/syntax/parser.h"
#include "consumers/python/tracer.h"
#include "signatures/resolve/python_known.h"

#include <stdlib.h>
#include <string.h>

static const Value *constant(Frame *frame, Str text) {
    static const Value none = {.kind = VALUE_NONE};
    if (word_in(text, "True False"))
        return value_of_truth((Truth)(*text == 'T'), false);
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (!*end)
        return value_new(frame, (Value){.kind = VALUE_NUMBER, .number = number});
    return str_equal(text, "None") ? &none : value_unknown(false);
}

/* Evaluates something that is reached only if `condition` comes out one way. */
static const Value *evaluate_perhaps(Frame *frame, const PyNode *node, const Value *condition) {
    bool doubtful = frame->doubtful, ended = frame->ended;
    frame->doubtful |= condition->versioned;
    const Value *value = evaluate(frame, node);
    frame->doubtful = doubtful;
    frame->ended = ended;
    return value;
}

static const Value *depending_on(Frame *frame, const Value *value, const Value *condition) {
    if (!condition->versioned || value->kind == VALUE_UNKNOWN || value->kind > VALUE_TUPLE)
        return value;
    Value copy = *value;
    copy.versioned = true;
    return value_new(frame, copy);
}

static const Value *conditional(Frame *frame, const PyNode *node) {
    const Value *condition = evaluate(frame, node->value);
    Truth truth = value_truth(condition);
    if (truth != TRUTH_MAYBE)
        return depending_on(frame, evaluate(frame, truth ? node->body : node->otherwise),
                            condition);
    const Value *first = evaluate_perhaps(frame, node->body, condition);
    return value_either(first, evaluate_perhaps(frame, node->otherwise, condition),
                        condition->versioned);
}

static const Value *binary(Frame *frame, const PyNode *node) {
    if (str_equal(node->text, ":=")) {
        const Value *value = evaluate(frame, node->value);
        assign(frame, node->target, value);
        return value;
    }
    const Value *left = evaluate(frame, node->target);
    if (!word_in(node->text, "and or"))
        return value_unknown(evaluate(frame, node->value)->versioned || left->versioned);
    Truth deciding = (Truth)(*node->text == 'o'), truth = value_truth(left);
    if (truth != TRUTH_MAYBE)
        return truth == deciding ? left : evaluate(frame, node->value);
    const Value *right = evaluate_perhaps(frame, node->value, left);
    if (value_truth(right) == deciding && right->kind == VALUE_NUMBER)
        return right;
    return value_unknown(left->versioned || (right->versioned && !right->kind));
}

static const Value *unary(Frame *frame, const PyNode *node) {
    const Value *value = evaluate(frame, node->value);
    Truth truth = value_truth(value);
    if (str_equal(node->text, "not") && truth != TRUTH_MAYBE)
        return value_of_truth((Truth)(truth == TRUTH_NO), value->versioned);
    return value_unknown(value->versioned);
}

static const Value *comparison(Frame *frame, const PyNode *node) {
    const Value *left = evaluate(frame, node->target), *result = NULL;
    FOR_EACH_NODE (link, node->items) {
        const Value *right = evaluate(frame, link->value);
        const Value *holds = value_compare(link->text, left, right);
        if (value_truth(holds) == TRUTH_NO)
            return holds;
        result = value_either(result, holds, false);
        left = right;
    }
    return result ? result : left;
}

static long bound(const Value *value, long fallback) {
    return value->kind == VALUE_NUMBER ? value->number : fallback;
}

static const Value *subscript(Frame *frame, const PyNode *node) {
    const Value *whole = evaluate(frame, node->value);
    const PyNode *index = node->target;
    bool slices = index->kind == PY_SLICE && !index->otherwise;
    const Value *from = evaluate(frame, slices ? index->target : index);
    const Value *to = evaluate(frame, slices ? index->value : NULL);
    long length = whole->kind == VALUE_STRING ? (long)str_length(whole->text) : whole->number;
    long first = bound(from, slices && !index->target ? 0 : -1);
    long end = !slices ? (first < length ? first + 1 : -1) : bound(to, index->value ? -1 : length);
    end = end < length ? end : length;
    if (!whole->versioned || first < 0 || end <= first)
        return value_unknown(whole->versioned);
    if (whole->kind == VALUE_TUPLE)
        return slices ? value_tuple(frame, whole->items + first, (size_t)(end - first))
                      : whole->items[first];
    if (whole->kind != VALUE_STRING)
        return value_unknown(true);
    Str part = str_intern_n(whole->text + first, (size_t)(end - first));
    return value_new(frame, (Value){.kind = VALUE_STRING, .versioned = true, .text = part});
}

static const Value *sequence(Frame *frame, const PyNode *node) {
    AUTO_VEC Values items = {0};
    bool is_plain = true;
    FOR_EACH_NODE (item, node->items) {
        VEC_PUSH(&items, evaluate(frame, item));
        is_plain &= item->kind != PY_STARRED;
    }
    const Value *tuple = value_tuple(frame, items.items, items.count);
    return is_plain ? tuple : value_unknown(tuple->versioned);
}

/* Items are computed only for a single plain loop over the parts of a version. */
static const Value *comprehension(Frame *frame, const PyNode *node) {
    AUTO_VEC Values items = {0};
    Frame inner = *frame;
    inner.scope = scope_new(frame->tracer, frame->scope);
    inner.scope->outer = frame->scope;
    inner.journal = (Bindings){0};
    bool versioned = false;
    FOR_EACH_NODE (loop, node->items) {
        const Value *source = evaluate(&inner, loop->value);
        bool is_plain = !node->items->next && !loop->body && source->kind == VALUE_TUPLE;
        versioned |= source->versioned;
        for (long i = 0; is_plain && versioned && i < source->number; i++) {
            assign(&inner, loop->target, source->items[i]);
            VEC_PUSH(&items, evaluate(&inner, node->value));
        }
        assign(&inner, loop->target, value_unknown(source->versioned));
        FOR_EACH_NODE (filter, loop->body) {
            const Value *condition = evaluate(&inner, filter);
            inner.ended |= value_truth(condition) == TRUTH_NO;
            inner.doubtful |= condition->versioned && value_truth(condition) == TRUTH_MAYBE;
        }
    }
    if (!items.count)
        versioned |= evaluate(&inner, node->value)->versioned;
    VEC_FREE(&inner.journal);
    return items.count ? value_tuple(frame, items.items, items.count) : value_unknown(versioned);
}

static const Value *get_attribute(Frame *frame, const PyNode *node, Values arguments) {
    const Value *owner = arguments.items[0];
    Str name = arguments.items[1]->text;
    if (arguments.count == 2)
        return attribute_of(frame, node, owner, name);
    const Value *present = has_attribute(frame, owner, name);
    if (value_truth(present) == TRUTH_MAYBE)
        return present;
    return value_truth(present) ? attribute_of(frame, node, owner, name)
                                : depending_on(frame, arguments.items[2], present);
}

static const Value *super_of(Frame *frame, Values arguments) {
    const Value *class =
        arguments.count ? arguments.items[0] : look_up(frame, str_intern("__class__"));
    return class->kind == VALUE_CLASS
               ? value_new(frame, (Value){.kind = VALUE_SUPER, .scope = class->scope})
               : value_unknown(false);
}

static const Value *construct(Frame *frame, const PyNode *node, const Value *class) {
    const Value *base = class;
    while (base && base->kind == VALUE_CLASS && base->scope->is_plain &&
           !map_has(&base->scope->names, str_intern("__init__")) &&
           !map_has(&base->scope->names, str_intern("__new__")))
        base = base->scope->base;
    if (base && base->kind == VALUE_ENTITY)
        call_entity(frame, node, base);
    return value_new(frame, (Value){.kind = VALUE_OBJECT, .scope = class->scope});
}

static const Value *name_value(Frame *frame, const PyNode *node) {
    const Value *value = look_up(frame, node->text);
    const Scope *module = frame->scope;
    while (module->outer)
        module = module->outer;
    const Value *star = module->star;
    if (!star || value->kind != VALUE_FOREIGN || value->text != node->text)
        return value;
    Truth is_offered = star->kind == VALUE_MODULE
                           ? (Truth)map_has(&star->scope->names, node->text)
                           : value_truth(has_attribute(frame, star, node->text));
    if (star->kind == VALUE_ENTITY && !python_is_builtin(node->text) &&
        (is_offered == TRUTH_NO ||
         python_star_may_omit(frame->tracer->view, star->entity->name, node->text)))
        miss_starred_name(frame, node, module, is_offered == TRUTH_NO);
    return is_offered == TRUTH_YES ? attribute_of(frame, node, star, node->text) : value;
}

static const Value *call(Frame *frame, const PyNode *node) {
    const PyNode *function = node->value;
    const Value *owner = function->kind == PY_ATTRIBUTE ? evaluate(frame, function->value) : NULL;
    const Value *callee =
        owner ? attribute_of(frame, function, owner, function->text) : evaluate(frame, function);
    AUTO_VEC Values arguments = {0};
    FOR_EACH_NODE (argument, node->items)
        VEC_PUSH(&arguments,
                 evaluate(frame, argument->kind == PY_KEYWORD ? argument->value : argument));
    if (owner && owner->kind == VALUE_STRING)
        return call_string_method(frame, owner, function->text, arguments);
    if (callee->kind == VALUE_ENTITY) {
        const Value *result = call_entity(frame, node, callee);
        /* A package may have helpers of its own for comparing versions. */
        bool is_about_versions = strcasestr(python_leaf(callee->text), "version") != NULL;
        return is_about_versions ? value_unknown(true) : result;
    }
    if (callee->kind == VALUE_FUNCTION)
        return call_function(frame, callee, node, arguments);
    if (callee->kind == VALUE_CLASS)
        return construct(frame, node, callee);
    Str path = callee->kind == VALUE_FOREIGN ? callee->text : str_intern("");
    if (str_equal(path, "super"))
        return super_of(frame, arguments);
    if (str_equal(path, "getattr") && arguments.count >= 2 &&
        arguments.items[1]->kind == VALUE_STRING)
        return get_attribute(frame, node, arguments);
    const Value *result = call_builtin(frame, path, arguments);
    return callee->versioned ? value_unknown(true) : result;
}

static const Value *anything_else(Frame *frame, const PyNode *node) {
    const PyNode *children[] = {node->target, node->value, node->items, node->otherwise};
    bool versioned = false;
    for (size_t i = 0; i < sizeof children / sizeof *children; i++)
        FOR_EACH_NODE (child, children[i])
            versioned |= evaluate(frame, child)->versioned;
    return value_unknown(versioned);
}

const Value *evaluate(Frame *frame, const PyNode *node) {
    if (!node || (frame->is_call && ++frame->tracer->steps > frame->tracer->last_step))
        return value_unknown(false);
    switch (node->kind) {
    case PY_NAME:
        return name_value(frame, node);
    case PY_CONSTANT:
        return constant(frame, node->text);
    case PY_STRING:
        return value_new(frame, (Value){.kind = VALUE_STRING, .text = node->text});
    case PY_ATTRIBUTE:
        return attribute_of(frame, node, evaluate(frame, node->value), node->text);
    case PY_SUBSCRIPT:
        return subscript(frame, node);
    case PY_CALL:
        return call(frame, node);
    case PY_UNARY:
        return unary(frame, node);
    case PY_BINARY:
        return binary(frame, node);
    case PY_COMPARISON:
        return comparison(frame, node);
    case PY_CONDITIONAL:
        return conditional(frame, node);
    case PY_LAMBDA:
        return define_function(frame, node);
    case PY_TUPLE:
    case PY_LIST:
        return sequence(frame, node);
    case PY_COMPREHENSION:
        return comprehension(frame, node);
    default:
        return anything_else(frame, node);
    }
}

/* Optional[X] or X | None. */
static bool is_optional(const PyNode *annotation) {
    return (annotation->kind == PY_SUBSCRIPT && str_equal(annotation->value->text, "Optional")) ||
           (annotation->kind == PY_BINARY && str_equal(annotation->value->text, "None"));
}

const Value *evaluate_annotation(Frame *frame, const PyNode *annotation) {
    if (annotation && annotation->kind == PY_STRING)
        annotation = py_parse_expression(annotation->text, &frame->tracer->arena);
    if (annotation && is_optional(annotation))
        annotation = annotation->target;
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
