/* Truth and order of values, as far as they are known. */
#include "consumers/python/tracer.h"
#include "signatures/versions/specifier.h"
#include "support/text.h"

#include <string.h>

enum { UNORDERED = 2 };

const Value *value_new(Frame *frame, Value value) {
    return arena_copy(&frame->tracer->arena, &value, sizeof value);
}

const Value *value_unknown(bool versioned) {
    static const Value unknowns[] = {{.versioned = false}, {.versioned = true}};
    return &unknowns[versioned];
}

const Value *value_of_truth(Truth truth, bool versioned) {
    static const Value booleans[2][2] = {
        {{.kind = VALUE_NUMBER}, {.kind = VALUE_NUMBER, .versioned = true}},
        {{.kind = VALUE_NUMBER, .number = 1},
         {.kind = VALUE_NUMBER, .versioned = true, .number = 1}}};
    return truth == TRUTH_MAYBE ? value_unknown(versioned) : &booleans[truth][versioned];
}

const Value *value_tuple(Frame *frame, const Value *const *items, size_t count) {
    Value tuple = {.kind = VALUE_TUPLE, .number = (long)count};
    tuple.items = arena_copy(&frame->tracer->arena, items, count * sizeof *items);
    for (size_t i = 0; i < count; i++) {
        tuple.versioned |= items[i]->versioned;
        tuple.origin = tuple.origin ? tuple.origin : items[i]->origin;
    }
    return value_new(frame, tuple);
}

const Value *value_with_items(Frame *frame) {
    return value_tuple(frame, (const Value *[]){value_unknown(false)}, 1);
}

const Value *value_joined(Frame *frame, const Value *left, const Value *right) {
    enum { MOST_ITEMS = 256 };
    if (!left->is_fixed || !right->is_fixed || left->number + right->number > MOST_ITEMS)
        return value_unknown(left->versioned || right->versioned);
    AUTO_VEC Values items = {0};
    for (long i = 0; i < left->number + right->number; i++)
        VEC_PUSH(&items, i < left->number ? left->items[i] : right->items[i - left->number]);
    Value *joined = (Value *)value_tuple(frame, items.items, items.count);
    joined->is_fixed = true;
    return joined;
}

Truth value_truth(const Value *value) {
    switch (value->kind) {
    case VALUE_NONE:
    case VALUE_NUMBER:
        return value->number ? TRUTH_YES : TRUTH_NO;
    case VALUE_STRING:
        return *value->text ? TRUTH_YES : TRUTH_NO;
    case VALUE_VERSION:
    case VALUE_ENTITY:
    case VALUE_FUNCTION:
        return TRUTH_YES;
    default:
        return TRUTH_MAYBE;
    }
}

const Value *value_either(const Value *left, const Value *right, bool versioned) {
    if (!left || !right || left == right)
        return left ? left : right;
    if (left->kind == VALUE_INSTANCE && right->kind == VALUE_INSTANCE &&
        left->entity == right->entity)
        return left->is_new ? right : left;
    if (left->kind == right->kind && left->element == right->element &&
        left->number == right->number && left->items == right->items &&
        left->entity == right->entity && left->scope == right->scope && left->node == right->node &&
        left->kind != VALUE_UNKNOWN && (left->text == right->text || left->kind == VALUE_FOREIGN))
        return left;
    /* Of None and another value, assume the other: code checks for None before a use. */
    if (!versioned && left->kind == VALUE_NONE && right->kind >= VALUE_VERSION)
        return right;
    if (!versioned && right->kind == VALUE_NONE && left->kind >= VALUE_VERSION)
        return left;
    return value_unknown(versioned || left->versioned || right->versioned);
}

static int order_as_versions(const Value *left, const Value *right) {
    AUTO(text_free) Text other = {0};
    if (right->kind == VALUE_STRING || right->kind == VALUE_VERSION)
        text_add(&other, right->text);
    for (long i = 0; right->kind == VALUE_TUPLE && i < right->number; i++) {
        if (right->items[i]->kind != VALUE_NUMBER)
            return UNORDERED;
        text_printf(&other, "%s%ld", i ? "." : "", right->items[i]->number);
    }
    int order = version_compare_loosely(left->text, text_string(&other));
    return other.length ? ORDER_OF(order, 0) : UNORDERED;
}

static int order_of(const Value *left, const Value *right) {
    if (left->kind == VALUE_VERSION || (left->computed && right->kind == VALUE_TUPLE))
        return order_as_versions(left, right);
    if (left->kind == VALUE_STRING && right->kind == VALUE_VERSION)
        return order_as_versions(left, right);
    if (left->kind != right->kind)
        return UNORDERED;
    if (left->kind == VALUE_STRING) {
        int order = strcmp(left->text, right->text);
        return ORDER_OF(order, 0);
    }
    for (long i = 0; left->kind == VALUE_TUPLE && i < left->number && i < right->number; i++) {
        int order = order_of(left->items[i], right->items[i]);
        if (order)
            return order;
    }
    bool counts = left->kind == VALUE_NUMBER || left->kind == VALUE_TUPLE;
    return counts ? ORDER_OF(left->number, right->number) : UNORDERED;
}

static Truth satisfies(int order, const char *sign) {
    static const char *const signs[] = {"< <= !=", "<= == >=", "> >= !="};
    return order == UNORDERED ? TRUTH_MAYBE : (Truth)word_in(sign, signs[order + 1]);
}

static Truth contains(const Value *whole, const Value *part) {
    if (whole->kind == VALUE_STRING && part->kind == VALUE_STRING)
        return (Truth)(strstr(whole->text, part->text) != NULL);
    if (whole->kind != VALUE_TUPLE || !(part->versioned || whole->is_fixed))
        return TRUTH_MAYBE;
    for (long i = 0; i < whole->number; i++) {
        Truth equal = satisfies(order_of(part, whole->items[i]), "==");
        if (equal != TRUTH_NO)
            return equal;
    }
    return TRUTH_NO;
}

static Truth is_same(const Value *left, const Value *right) {
    bool may_be_none = left->kind == VALUE_UNKNOWN || left->kind == VALUE_FOREIGN ||
                       left->kind == VALUE_INSTANCE || left->kind == VALUE_OBJECT;
    if (right->kind == VALUE_NONE)
        return may_be_none ? TRUTH_MAYBE : (Truth)(left->kind == VALUE_NONE);
    return right->kind == VALUE_NUMBER ? satisfies(order_of(left, right), "==") : TRUTH_MAYBE;
}

const Value *value_compare(const char *sign, const Value *left, const Value *right) {
    Truth truth = strstr(sign, "in")   ? contains(right, left)
                  : strstr(sign, "is") ? is_same(left, right)
                                       : satisfies(order_of(left, right), sign);
    if (strstr(sign, "not") && truth != TRUTH_MAYBE)
        truth = (Truth)(truth == TRUTH_NO);
    /* A computed __version__ may compare as a version or as a string, so both must agree. */
    if (left->computed && !is_lower(*sign) &&
        truth != satisfies(order_as_versions(left, right), sign))
        truth = TRUTH_MAYBE;
    return value_of_truth(truth, left->versioned || right->versioned);
}
