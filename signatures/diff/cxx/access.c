/* Compares C++ access specifiers, and softens changes to private members. */
#include "signatures/diff/cxx/passes.h"

static int access_level(Flags flags) {
    return flags_has(flags, FLAG_ACCESS_PRIVATE)     ? 2
           : flags_has(flags, FLAG_ACCESS_PROTECTED) ? 1
                                                     : 0;
}

static Str spell_with_access(const Member *member) {
    static const char *const labels[] = {"public", "protected", "private"};
    return member->kind == MEMBER_BASE ? spell_cxx_member(member)
                                       : str_format("%s: %s", labels[access_level(member->flags)],
                                                    spell_cxx_member(member));
}

void compare_access(Comparison *comparison, Pair pair, const Member *old, const Member *new) {
    int before = access_level(old ? old->flags : pair.old->flags);
    int after = access_level(new ? new->flags : pair.new->flags);
    if (before == after)
        return;
    pair.given = 0;
    Change *change = comparison_record(
        comparison, after > before ? CHANGE_ACCESS_NARROWED : CHANGE_ACCESS_WIDENED, pair);
    if (old && new) {
        change->member = old->name;
        change->before = spell_with_access(old);
        change->after = spell_with_access(new);
    } else if (after < before) {
        change->is_public = !HAS(pair.new, PRIVATE);
        allow_for_access(comparison, change, SIDE_NEW, pair.new);
    }
}

void allow_for_access(const Comparison *comparison, Change *change, Side side,
                      const Entity *entity) {
    const Entity *hidden = entity;
    while (hidden && !HAS(hidden, ACCESS_PRIVATE))
        hidden = class_of_member(comparison, side, hidden);
    /* Subclasses may override a private virtual function. */
    if (!hidden || (hidden == entity && HAS(entity, VIRTUAL)))
        return;
    if (rules[change->kind].impact & IMPACT_SOURCE)
        change->circumstances |= GIVEN(NOT_ACCESSIBLE);
    /* A private type that its class embeds is part of a public layout. */
    if (!entity_is_tag(entity) || !holders_of(comparison, entity) ||
        !(rules[change->kind].impact & IMPACT_BINARY))
        change->is_public = false;
}
