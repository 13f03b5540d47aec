/* The values of expressions. */
#include "consumers/python/interpreter.h"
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
    frame->branches++;
    const Value *value = evaluate(frame, node);
    frame->branches--;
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
    if (truth != TRUTH_MAYBE) {
        note_dead_code(frame, truth ? node->otherwise : node->body);
        return depending_on(frame, evaluate(frame, truth ? node->body : node->otherwise),
                            condition);
    }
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
    if (frame->tracer->interpreter)
        check_language(frame, node);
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
    if (str_equal(node->text, "await"))
        return value;
    if (str_equal(node->text, "not") && truth != TRUTH_MAYBE)
        return value_of_truth((Truth)(truth == TRUTH_NO), value->versioned);
    return value_unknown(value->versioned);
}

static const Value *comparison(Frame *frame, const PyNode *node) {
    bool is_exact = frame->tracer->python && py_tests_python_version(node);
    if (!is_exact && py_platform_test(node) != TRUTH_MAYBE)
        return value_of_truth(py_platform_test(node), false);
    const Value *left = evaluate(frame, node->target), *result = NULL;
    FOR_EACH_NODE (link, node->items) {
        const Value *right = evaluate(frame, link->value);
        const Value *holds = value_compare(link->text, left, right);
        if (frame->tracer->interpreter)
            note_comparison(frame, left, right);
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
    if (frame->tracer->interpreter)
        check_language(frame, node);
    if (whole->kind == VALUE_CLASS && frame->tracer->interpreter)
        check_class_attribute(frame, node, whole, str_intern("__class_getitem__"));
    else if (frame->tracer->interpreter)
        note_doubt(frame, EXCEPTION_TYPE | EXCEPTION_OTHER);
    bool slices = index->kind == PY_SLICE && !index->otherwise;
    const Value *from = evaluate(frame, slices ? index->target : index);
    const Value *to = evaluate(frame, slices ? index->value : NULL);
    long length = whole->kind == VALUE_STRING ? (long)str_length(whole->text) : whole->number;
    long first = bound(from, slices && !index->target ? 0 : -1);
    long end = !slices ? (first < length ? first + 1 : -1) : bound(to, index->value ? -1 : length);
    end = end < length ? end : length;
    if (whole->kind == VALUE_HOLDER && index->kind == PY_SLICE)
        return whole;
    bool is_exact = whole->kind == VALUE_TUPLE && first >= 0 && end > first &&
                    (whole->items[first]->entity || whole->is_fixed);
    if (!whole->versioned && !is_exact)
        return whole->kind == VALUE_TUPLE && index->kind == PY_SLICE
                   ? value_unknown(false)
                   : element_of(frame, whole, RESULT_VALUES);
    if (first < 0 || end <= first)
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
    Value *tuple = (Value *)value_tuple(frame, items.items, items.count);
    tuple->is_fixed = node->kind != PY_LIST && frame->tracer->interpreter;
    return is_plain ? tuple : value_unknown(tuple->versioned);
}

static const Value *mapping(Frame *frame, const PyNode *node) {
    const Value *common = NULL;
    bool versioned = false;
    FOR_EACH_NODE (item, node->items) {
        versioned |= evaluate(frame, item->target)->versioned;
        const Value *value = evaluate(frame, item->value);
        versioned |= value->versioned;
        common = value_either(common, item->kind == PY_PAIR ? value : value_unknown(false), false);
    }
    if (frame->tracer->interpreter && node->items && node->items->kind == PY_PAIR && !versioned)
        return value_with_items(frame);
    return common && common->kind == VALUE_INSTANCE ? value_holding(frame, RESULT_VALUES, common)
                                                    : value_unknown(versioned);
}

/* Items are computed only for a single plain loop over the parts of a version. */
static const Value *comprehension(Frame *frame, const PyNode *node) {
    AUTO_VEC Values items = {0};
    Frame inner = *frame;
    inner.scope = scope_new(frame->tracer, frame->scope);
    inner.scope->outer = frame->scope;
    inner.journal = (Bindings){0};
    inner.branches += frame->tracer->interpreter != NULL;
    bool versioned = false;
    FOR_EACH_NODE (loop, node->items) {
        const Value *source = evaluate(&inner, loop->value);
        bool is_plain = !node->items->next && !loop->body && source->kind == VALUE_TUPLE;
        versioned |= source->versioned;
        for (long i = 0; is_plain && versioned && i < source->number; i++) {
            assign(&inner, loop->target, source->items[i]);
            VEC_PUSH(&items, evaluate(&inner, node->value));
        }
        assign(&inner, loop->target, element_of(&inner, source, RESULT_ITEMS));
        FOR_EACH_NODE (filter, loop->body) {
            const Value *condition = evaluate(&inner, filter);
            inner.ended |= value_truth(condition) == TRUTH_NO;
            inner.doubtful |= condition->versioned && value_truth(condition) == TRUTH_MAYBE;
        }
    }
    bool is_mapping = node->value->kind == PY_PAIR;
    versioned |= evaluate(&inner, is_mapping ? node->value->target : NULL)->versioned;
    const Value *element = evaluate(&inner, items.count  ? NULL
                                            : is_mapping ? node->value->value
                                                         : node->value);
    versioned |= element->versioned;
    VEC_FREE(&inner.journal);
    if (element->kind == VALUE_INSTANCE)
        return value_holding(frame, is_mapping ? RESULT_VALUES : RESULT_ITEMS, element);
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

static const Value *construct(Frame *frame, const PyNode *node, const Value *class,
                              Values arguments) {
    /* Such as the consumer's own class for versions. */
    if (arguments.count == 1 && arguments.items[0]->versioned &&
        arguments.items[0]->kind == VALUE_STRING &&
        !inherited_constructor(frame, class->scope, false))
        return value_unknown(true);
    const Value *base = inherited_constructor(frame, class->scope, false);
    const Value *init = map_get(&class->scope->names, str_intern("__init__"));
    if (base)
        call_entity(frame, node, base);
    else if (init && init->kind == VALUE_FUNCTION && frame->importer)
        call_function(frame, init, node, arguments);
    return value_new(frame, (Value){.kind = VALUE_OBJECT, .scope = class->scope});
}

static bool is_bound(const Scope *scope, Str name) {
    while (scope && !map_get(&scope->names, name))
        scope = scope->outer;
    return scope != NULL;
}

static const Value *name_value(Frame *frame, const PyNode *node) {
    note_live_name(frame, node->text);
    const Value *value = look_up(frame, node->text);
    if (value->lost && value->kind == VALUE_UNKNOWN)
        use_lost_name(frame, node, value, EXCEPTION_NAME);
    const Scope *module = frame->scope;
    while (module->outer)
        module = module->outer;
    if (frame->tracer->interpreter && value->kind == VALUE_FOREIGN && value->text == node->text &&
        !is_bound(frame->scope, node->text)) {
        check_starred_name(frame, node);
        if (frame->attempt && !python_is_builtin(node->text))
            note_doubt(frame, EXCEPTION_NAME);
    }
    if (!module->stars.count || value->kind != VALUE_FOREIGN || value->text != node->text)
        return value;
    const Value *starred = starred_value(frame, node, module, node->text);
    return starred ? starred : value;
}

static const Value *call_foreign(Frame *frame, const PyNode *node, const Value *callee,
                                 Values arguments) {
    Str path = callee->kind == VALUE_FOREIGN ? callee->text : str_intern("");
    const Value *first = arguments.count ? arguments.items[0] : value_unknown(false);
    const Value *known =
        frame->tracer->interpreter ? standard_call(frame, node, path, arguments) : NULL;
    if (known)
        return known;
    if (str_equal(path, "super"))
        return super_of(frame, arguments);
    if (str_equal(path, "getattr") && arguments.count >= 2 &&
        arguments.items[1]->kind == VALUE_STRING)
        return get_attribute(frame, node, arguments);
    if (str_equal(path, "getattr") && arguments.count == 2 && first->kind == VALUE_ENTITY)
        record_unfollowed(frame, node, first->text, CAUSE_COMPUTED_NAME, NULL);
    if (str_equal(path, "importlib.import_module") && first->kind == VALUE_STRING &&
        arguments.count == 1)
        return import_module(frame, node, first->text);
    const Value *result = call_on_holder(frame, path, first);
    result = result ? result : call_builtin(frame, path, arguments);
    return callee->versioned ? value_unknown(true) : result;
}

/* Calling an object of the package calls its __call__. */
static const Value *call_instance(Frame *frame, const PyNode *node, const Value *object) {
    Str name = str_intern("__call__");
    Resolution found = python_attribute(frame->tracer->view, object->entity, name);
    if (found.reach != REACH_FOUND && found.reach != REACH_ABSENT)
        return value_unknown(false);
    const Value *method = attribute_of(frame, node, object, name);
    return method->kind == VALUE_ENTITY ? call_entity(frame, node, method) : value_unknown(false);
}

static const Value *apply(Frame *frame, const PyNode *node, const Value *owner, const Value *callee,
                          Values arguments) {
    const PyNode *function = node->value;
    const Value *element = owner ? call_on_holder(frame, function->text, owner) : NULL;
    if (element)
        return element;
    if (owner && owner->is_fixed && str_equal(function->text, "union") && arguments.count == 1)
        return value_joined(frame, owner, arguments.items[0]);
    if (owner && owner->kind == VALUE_STRING)
        return call_string_method(frame, owner, function->text, arguments);
    if (callee->lost && callee->kind == VALUE_NONE)
        use_lost_name(frame, node, callee, EXCEPTION_TYPE);
    if (callee->kind == VALUE_ENTITY) {
        const Value *result = call_entity(frame, node, callee);
        /* A package may have helpers of its own for comparing versions. */
        bool is_about_versions = strcasestr(python_leaf(callee->text), "version") != NULL;
        return is_about_versions ? value_unknown(true) : result;
    }
    if (callee->kind == VALUE_INSTANCE)
        return call_instance(frame, node, callee);
    if (frame->tracer->interpreter &&
        (callee->kind == VALUE_FUNCTION || callee->kind == VALUE_CLASS))
        return call_installed(frame, node, node, owner, callee, arguments);
    if (callee->kind == VALUE_FUNCTION)
        return call_function(frame, callee, node, arguments);
    return callee->kind == VALUE_CLASS ? construct(frame, node, callee, arguments)
                                       : call_foreign(frame, node, callee, arguments);
}

/* A list is known only until a method may change it. */
static void forget_list(Frame *frame, const PyNode *method, const Value *owner) {
    if (owner->kind != VALUE_TUPLE || method->value->kind != PY_NAME ||
        !word_in(method->text, "append extend insert remove pop clear add update discard"))
        return;
    Scope *scope = frame->scope;
    while (scope->outer && !map_get(&scope->names, method->value->text))
        scope = scope->outer;
    bind_in(scope, method->value->text, value_unknown(owner->versioned));
}

static const Value *call(Frame *frame, const PyNode *node) {
    if (py_platform_test(node) != TRUTH_MAYBE)
        return value_of_truth(py_platform_test(node), false);
    const PyNode *function = node->value;
    const Value *owner = function->kind == PY_ATTRIBUTE ? evaluate(frame, function->value) : NULL;
    const Value *callee =
        owner ? attribute_of(frame, function, owner, function->text) : evaluate(frame, function);
    AUTO_VEC Values arguments = {0};
    FOR_EACH_NODE (argument, node->items)
        VEC_PUSH(&arguments,
                 evaluate(frame, argument->kind == PY_KEYWORD ? argument->value : argument));
    const Value *result = apply(frame, node, owner, callee, arguments);
    if (frame->tracer->interpreter && owner)
        forget_list(frame, function, owner);
    if (frame->tracer->interpreter && (!result->kind || result->kind == VALUE_OBJECT))
        note_doubt(frame, EXCEPTION_ANY);
    return result;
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
        note_live_name(frame, node->text);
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
    case PY_SET:
        return frame->tracer->interpreter ? sequence(frame, node) : anything_else(frame, node);
    case PY_DICT:
        return mapping(frame, node);
    case PY_COMPREHENSION:
        return comprehension(frame, node);
    case PY_FSTRING:
        return value_new(frame,
                         (Value){.versioned = anything_else(frame, node)->versioned, .node = node});
    default:
        return anything_else(frame, node);
    }
}
