/*
 * A class's vtable starts with the slots of its primary base, the first that has a vtable. Each
 * virtual function that overrides none of those adds a slot, in the order of declaration.
 */
#include "signatures/diff/cxx/passes.h"

#include <string.h>

/* A template may derive from another instance of itself. */
enum { DEEPEST_CHAIN = 32 };

typedef struct Vtable {
    MemberVec slots;
    size_t inherited; /* the number of slots that come from the primary base */
    Map numbers;      /* a slot's name -> 1 + its index */
} Vtable;

static void vtable_free(Vtable *vtable) {
    VEC_FREE(&vtable->slots);
    map_free(&vtable->numbers);
}

/* Searches backwards, because virtual functions are the last members. */
static bool declares_virtual(const Entity *record) {
    for (size_t i = record->members.count; i-- > 0;) {
        const Member *member = &record->members.items[i];
        if (member->kind == MEMBER_VIRTUAL || (member->kind == MEMBER_BASE && HAS(member, VIRTUAL)))
            return true;
    }
    return false;
}

bool has_vtable(const Comparison *comparison, Side side, const Entity *record) {
    if (declares_virtual(record))
        return true;
    AUTO_VEC EntityRefs ancestors = ancestors_of(comparison, side, record);
    FOR_EACH (ancestor, ancestors)
        if (declares_virtual(*ancestor))
            return true;
    return false;
}

static const Entity *primary_base(const Comparison *comparison, Side side, const Entity *record) {
    MemberList bases = members_of_kind(record, MEMBER_BASE);
    const Entity *shared = NULL;
    FOR_EACH (base, bases) {
        const Entity *found = class_of_base(comparison, side, base);
        if (!found || found == record || !has_vtable(comparison, side, found))
            continue;
        if (!HAS(base, VIRTUAL))
            return found;
        if (!shared && !members_of_kind(found, MEMBER_FIELD).count)
            shared = found;
    }
    return shared;
}

static bool is_inherited(const Comparison *comparison, Side side, const Entity *record, Str name) {
    AUTO_VEC EntityRefs ancestors = ancestors_of(comparison, side, record);
    FOR_EACH (ancestor, ancestors)
        if (comparison_member(comparison, *ancestor, MEMBER_VIRTUAL, name))
            return true;
    return false;
}

static bool has_unknown_base(const Comparison *comparison, Side side, const Entity *record) {
    MemberList bases = members_of_kind(record, MEMBER_BASE);
    FOR_EACH (base, bases)
        if (!class_of_base(comparison, side, base))
            return true;
    return false;
}

/* Of an unknown base's functions, gcc's debug info says which are overridden, and clang's does not.
 * So the word of either release counts. */
static bool is_override(const Comparison *comparison, Side side, const Entity *record,
                        const Member *function) {
    if (HAS(function, OVERRIDE) || comparison->space != SPACE_DEBUG ||
        !has_unknown_base(comparison, side, record))
        return HAS(function, OVERRIDE);
    const Entity *other = find_class(comparison, !side, record->name);
    const Member *twin =
        other ? comparison_member(comparison, other, MEMBER_VIRTUAL, function->name) : NULL;
    return twin && HAS(twin, OVERRIDE);
}

static void add_slots(const Comparison *comparison, Side side, const Entity *record, Vtable *vtable,
                      unsigned depth) {
    const Entity *primary = depth < DEEPEST_CHAIN ? primary_base(comparison, side, record) : NULL;
    if (primary)
        add_slots(comparison, side, primary, vtable, depth + 1);
    vtable->inherited = vtable->slots.count;
    MemberList functions = members_of_kind(record, MEMBER_VIRTUAL);
    FOR_EACH (function, functions) {
        /* Assume that an override of an unknown base's function reuses that base's slot. */
        if (!function->name || map_has(&vtable->numbers, function->name) ||
            (is_override(comparison, side, record, function) &&
             !is_inherited(comparison, side, record, function->name)))
            continue;
        VEC_PUSH(&vtable->slots, *function);
        *map_counter(&vtable->numbers, function->name) = vtable->slots.count;
    }
}

static Vtable vtable_of(const Comparison *comparison, Side side, const Entity *record) {
    Vtable vtable = {0};
    add_slots(comparison, side, record, &vtable, 0);
    return vtable;
}

static MemberList own_slots(const Vtable *vtable) {
    size_t count = vtable->slots.count - vtable->inherited;
    return (MemberList){count ? &vtable->slots.items[vtable->inherited] : NULL, count};
}

bool vtables_agree(const Comparison *comparison, Pair pair) {
    AUTO(vtable_free) Vtable old = vtable_of(comparison, SIDE_OLD, pair.old);
    AUTO(vtable_free) Vtable new = vtable_of(comparison, SIDE_NEW, pair.new);
    bool agree = old.slots.count == new.slots.count;
    for (size_t i = 0; agree && i < old.slots.count; i++)
        agree = old.slots.items[i].name == new.slots.items[i].name;
    return agree;
}

/* "get" for "get(int) const". */
static Str function_name(const Entity *record, const Member *slot) {
    if (*slot->name == '~')
        return str_format("~%s", cxx_leaf(cxx_without_arguments(record->name)));
    size_t start = starts_with(slot->name, "operator()") ? strlen("operator()") : 0;
    return str_intern_n(slot->name, start + strcspn(slot->name + start, "("));
}

static Str qualified_name(const Entity *record, const Member *slot) {
    return str_format("%s::%s", record->name, function_name(record, slot));
}

static void record_slot(Comparison *comparison, ChangeKind kind, Pair pair, const Member *old,
                        const Member *new) {
    const Member *slot = old ? old : new;
    Change *change = comparison_record(comparison, kind, pair);
    change->member = function_name(pair.old, slot);
    change->before = old ? spell_cxx_member(old) : NULL;
    change->after = new ? spell_cxx_member(new) : NULL;
    if (kind != CHANGE_VIRTUAL_REORDERED)
        offer_cause(comparison, qualified_name(pair.old, slot));
    if (kind != CHANGE_ABSTRACT_METHOD_ADDED)
        offer_cause(comparison, vtable_subject(pair.old->name));
}

/* Pairs slots whose function only changed its signature, if that is reported for the function. */
static void pair_changed_functions(const Comparison *comparison, Pair pair, Pairing *slots) {
    AUTO(map_free) Map added = {0};
    for (size_t i = slots->new.count; i-- > 0;)
        if (!slots->predecessors[i])
            *map_counter(&added, qualified_name(pair.old, &slots->new.items[i])) = i + 1;
    FOR_EACH (old, slots->old) {
        Str name = successor_of(slots, old) ? NULL : qualified_name(pair.old, old);
        size_t index = map_number(&added, name);
        if (!index-- || index == slots->new.count || slots->predecessors[index])
            continue;
        const Member *new = &slots->new.items[index];
        bool respelled = expand_in_new(comparison, SIDE_OLD, old->name) ==
                         expand_in_new(comparison, SIDE_NEW, new->name);
        if (qualified_name(pair.old, new) == name &&
            (respelled || snapshot_named(comparison->old, comparison->space, name).count)) {
            pairing_link(slots, old, new);
            ++*map_counter(&added, name);
        }
    }
}

static void record_additions(Comparison *comparison, Pair pair, const Pairing *slots,
                             const Vtable *old) {
    size_t end = slots->new.count; /* just past the last slot that also existed before */
    while (end && !slots->predecessors[end - 1])
        end--;
    for (size_t i = 0; i < slots->new.count; i++) {
        const Member *new = &slots->new.items[i];
        if (slots->predecessors[i] || map_has(&old->numbers, new->name))
            continue;
        Pair added = pair;
        if (HAS(pair.old, FINAL) && i >= end && old->slots.count)
            added.given |= GIVEN(FINAL_CLASS);
        if (HAS(new, ABSTRACT))
            added.given |= GIVEN(BINDS_SUBCLASSES);
        record_slot(comparison, CHANGE_VIRTUAL_ADDED, added, NULL, new);
    }
}

/* A class may also make an inherited function pure, by declaring it again. */
static void compare_purity(Comparison *comparison, Pair pair) {
    MemberList functions = members_of_kind(pair.new, MEMBER_VIRTUAL);
    FOR_EACH (new, functions) {
        const Member *old = new->name &&HAS(new, ABSTRACT)
                                ? final_overrider(comparison, SIDE_OLD, pair.old, new->name)
                                : NULL;
        if (!old || HAS(old, ABSTRACT) || HAS(old, MAYBE_PURE))
            continue;
        AUTO_VEC StrVec aborting = {0};
        find_aborting_classes(comparison, pair.old, new->name, &aborting);
        Pair made_pure = pair;
        made_pure.given |= aborting.count ? GIVEN(SLOT_ABORTS) : 0;
        record_slot(comparison, CHANGE_ABSTRACT_METHOD_ADDED, made_pure, old, new);
        comparison_latest(comparison)->affects = comparison_keep_names(comparison, &aborting);
    }
}

/* A function with a type from a missing header cannot be told from its overloads and overrides. */
static bool has_unknown_slot(const Vtable *vtable) {
    FOR_EACH (slot, vtable->slots)
        if (HAS(slot, UNKNOWN_TYPE))
            return true;
    return false;
}

void compare_vtables(Comparison *comparison, Pair pair) {
    compare_purity(comparison, pair);
    AUTO(vtable_free) Vtable before = vtable_of(comparison, SIDE_OLD, pair.old);
    AUTO(vtable_free) Vtable after = vtable_of(comparison, SIDE_NEW, pair.new);
    if (has_unknown_slot(&before) || has_unknown_slot(&after))
        return;
    AUTO(pairing_free) Pairing slots = pairing_by_name(own_slots(&before), own_slots(&after));
    pair_changed_functions(comparison, pair, &slots);
    const Member *reordered = pairing_first_out_of_order(&slots);
    if (reordered)
        record_slot(comparison, CHANGE_VIRTUAL_REORDERED, pair, reordered,
                    successor_of(&slots, reordered));
    /* A slot that moved to or from the base is reported for the base. */
    FOR_EACH (old, slots.old)
        if (!successor_of(&slots, old) && !map_has(&after.numbers, old->name))
            record_slot(comparison, CHANGE_VIRTUAL_REMOVED, pair, old, NULL);
    record_additions(comparison, pair, &slots, &before);
}
