/* Compares template parameters by position, as users pass them. Their names do not matter. */
#include "signatures/diff/cxx/passes.h"

#include <string.h>

static bool is_deduced(const Entity *function, const Member *parameter) {
    FOR_EACH (member, function->members)
        if (member->kind == MEMBER_PARAMETER && member->type &&
            text_mentions(member->type->notation, parameter->name))
            return true;
    return false;
}

static bool may_be_left_out(const Entity *entity, const Member *parameter) {
    return parameter->value || HAS(parameter, VARIADIC) || is_deduced(entity, parameter);
}

static bool same_sort(const Comparison *comparison, const Member *old, const Member *new) {
    return HAS(old, VARIADIC) == HAS(new, VARIADIC) &&
           types_equivalent(comparison, old->type, new->type);
}

/* Before C++20, a constraint is a parameter that fails to substitute. */
static bool is_constraint(const Member *parameter) {
    return (parameter->type && strstr(parameter->type->notation, "enable_if")) ||
           (parameter->value && strstr(parameter->value, "enable_if"));
}

void compare_template_parameters(Comparison *comparison, Pair pair) {
    MemberList old = members_of_kind(pair.old, MEMBER_TEMPLATE_PARAMETER);
    MemberList new = members_of_kind(pair.new, MEMBER_TEMPLATE_PARAMETER);
    bool is_function = pair.old->kind == ENTITY_FUNCTION;
    bool changed = old.count != new.count, is_constrained = false;
    /* A class that becomes a template needs `<>`, even if all parameters have defaults. */
    bool compiles = old.count || is_function;
    for (size_t i = 0; i < old.count || i < new.count; i++) {
        if (i >= old.count) {
            compiles &= may_be_left_out(pair.new, &new.items[i]);
            is_constrained |= is_constraint(&new.items[i]);
        } else if (i >= new.count || !same_sort(comparison, &old.items[i], &new.items[i])) {
            changed = true;
            is_constrained |= i < new.count &&is_constraint(&new.items[i]);
            compiles &= is_function && may_be_left_out(pair.old, &old.items[i]) &&
                        (i >= new.count || may_be_left_out(pair.new, &new.items[i]));
        }
    }
    pair.given = changed && compiles && !is_constrained ? GIVEN(STILL_COMPILES) : 0;
    if (changed)
        comparison_record(comparison,
                          compiles && is_constrained ? CHANGE_CONSTRAINT_CHANGED
                                                     : CHANGE_TEMPLATE_PARAMETERS_CHANGED,
                          pair);
    for (size_t i = 0; i < old.count && i < new.count && (!changed || compiles); i++)
        compare_defaults(comparison, pair, old, &old.items[i], &new.items[i]);
}
