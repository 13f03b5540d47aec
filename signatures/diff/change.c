#include "signatures/diff/change.h"

#include "signatures/model/operator.h"
#include "support/text.h"

#include <inttypes.h>
#include <xxhash.h>

#define AS_NAME(id, name) name,
const char *const hint_kind_names[] = {HINT_KINDS(AS_NAME)};
const char *const detail_kind_names[] = {DETAIL_KINDS(AS_NAME)};

void change_classify(Change *change) {
    change->impact = change_impact(change);
    /* Python code and operators are looked up by name at run time, so they have no ABI. */
    if (change->space == SPACE_PYTHON || space_has_operators(change->space))
        change->impact &= ~(unsigned)IMPACT_BINARY;
}

Str change_id(const Change *change) {
    const char *const parts[] = {
        rules[change->kind].kind,
        space_namespaces[change->space],
        change->name,
        change->member,
        change->space == SPACE_SYMBOL || change->space == SPACE_KERNEL ? change->owner : NULL,
        change->before,
        change->after};
    AUTO(text_free) Text key = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        text_add(&key, parts[i] ? parts[i] : "");
        text_add_char(&key, '\n');
    }
    return str_format("%012" PRIx64, (uint64_t)XXH3_64bits(key.bytes, key.length) >> 16);
}

int change_compare(const void *left_slot, const void *right_slot) {
    const Change *left = left_slot, *right = right_slot;
    int order = ORDER_OF(change_severity(right), change_severity(left));
    order = order ? order : str_compare(left->name, right->name);
    order = order ? order : ORDER_OF(left->kind, right->kind);
    order = order ? order : str_compare(left->member, right->member);
    order = order ? order : ORDER_OF(left->space, right->space);
    order = order ? order : str_compare(left->owner, right->owner);
    order = order ? order : str_compare(left->before, right->before);
    order = order ? order : str_compare(left->after, right->after);
    return order ? order : ORDER_OF(left->folded, right->folded);
}

Str change_condition(const Change *change) {
    FOR_EACH (detail, change->details)
        if (detail->kind == DETAIL_CONDITION)
            return detail->subject;
    return NULL;
}
