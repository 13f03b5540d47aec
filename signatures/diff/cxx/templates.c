/* Template parameters. Users pass them by position, so their names are only labels. */
#include "signatures/diff/cxx/passes.h"

static void match_parameters(Map *renames, const Entity *old, const Entity *new) {
    MemberList before = members_of_kind(old, MEMBER_TEMPLATE_PARAMETER);
    MemberList after = members_of_kind(new, MEMBER_TEMPLATE_PARAMETER);
    for (size_t i = 0; i < before.count && i < after.count; i++) {
        Str was = before.items[i].name, is = after.items[i].name;
        bool shifted = before.count != after.count &&
                       entity_member(new, MEMBER_TEMPLATE_PARAMETER, was) != NULL;
        if (was && is && was != is && !shifted)
            map_put(renames, was, is);
    }
}

void enter_templates(Comparison *comparison, Pair pair) {
    map_free(&comparison->cxx.renamed_parameters);
    while (pair.old && pair.new) {
        match_parameters(&comparison->cxx.renamed_parameters, pair.old, pair.new);
        pair.old = class_of_member(comparison, SIDE_OLD, pair.old);
        pair.new = class_of_member(comparison, SIDE_NEW, pair.new);
    }
}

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

void compare_template_parameters(Comparison *comparison, Pair pair) {
    MemberList old = members_of_kind(pair.old, MEMBER_TEMPLATE_PARAMETER);
    MemberList new = members_of_kind(pair.new, MEMBER_TEMPLATE_PARAMETER);
    bool is_function = pair.old->kind == ENTITY_FUNCTION;
    bool changed = old.count != new.count;
    /* A class that becomes a template needs its brackets, whatever the defaults. */
    bool compiles = old.count || is_function;
    for (size_t i = 0; i < old.count || i < new.count; i++) {
        if (i >= old.count) {
            compiles &= may_be_left_out(pair.new, &new.items[i]);
        } else if (i >= new.count || !same_sort(comparison, &old.items[i], &new.items[i])) {
            changed = true;
            compiles &= is_function && may_be_left_out(pair.old, &old.items[i]) &&
                        (i >= new.count || may_be_left_out(pair.new, &new.items[i]));
        }
    }
    pair.given = changed && compiles ? GIVEN(STILL_COMPILES) : 0;
    if (changed)
        comparison_record(comparison, CHANGE_TEMPLATE_PARAMETERS_CHANGED, pair);
    for (size_t i = 0; i < old.count && i < new.count && (!changed || compiles); i++)
        compare_defaults(comparison, pair, old, &old.items[i], &new.items[i]);
}
