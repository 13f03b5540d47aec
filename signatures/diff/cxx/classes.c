/* Compares the parts of a class other than fields: bases, `final` and template parameters. */
#include "signatures/diff/cxx/passes.h"

static Change *record_base(Comparison *comparison, ChangeKind kind, Pair pair, const Member *old,
                           const Member *new) {
    Change *change = comparison_record(comparison, kind, pair);
    change->member = old ? old->name : new->name;
    change->before = old ? spell_cxx_member(old) : NULL;
    change->after = new ? spell_cxx_member(new) : NULL;
    offer_cause(comparison, vtable_subject(pair.old->name));
    return change;
}

static Pairing pair_bases(const Comparison *comparison, Pair pair) {
    Pairing bases = pairing_by_name(members_of_kind(pair.old, MEMBER_BASE),
                                    members_of_kind(pair.new, MEMBER_BASE));
    for (size_t i = 0; i < bases.old.count && i < bases.new.count; i++) {
        const Member *old = &bases.old.items[i], *new = &bases.new.items[i];
        if (!bases.successors[i] && !bases.predecessors[i] && old->name && new->name &&
            (HAS(old, UNKNOWN_TYPE) != HAS(new, UNKNOWN_TYPE) ||
             instances_equivalent(comparison, type_named(TYPE_VERBATIM, old->name),
                                  type_named(TYPE_VERBATIM, new->name))))
            pairing_link(&bases, old, new);
    }
    return bases;
}

static bool takes_room(const Comparison *comparison, Side side, const Member *base) {
    const Entity *record = class_of_base(comparison, side, base);
    if (!record || HAS(base, VIRTUAL))
        return true;
    AUTO_VEC EntityRefs classes = ancestors_of(comparison, side, record);
    VEC_PUSH(&classes, record);
    FOR_EACH (each, classes)
        if (members_of_kind(*each, MEMBER_FIELD).count || (*each)->size > 1)
            return true;
    return has_vtable(comparison, side, record);
}

/* The first non-empty base that now comes after a base that it used to precede, or NULL. */
static const Member *first_reordered(const Comparison *comparison, const Pairing *bases) {
    const Member *previous = NULL;
    FOR_EACH (old, bases->old) {
        const Member *new = successor_of(bases, old);
        if (!new || !takes_room(comparison, SIDE_OLD, old))
            continue;
        if (previous && new < successor_of(bases, previous))
            return previous;
        previous = old;
    }
    return NULL;
}

/* A removed base that is empty or still inherited keeps the layout, if nothing else moved. */
static Circumstances departure_circumstances(const Comparison *comparison, Pair pair,
                                             const Member *base, bool kept) {
    bool inherited = derives_from(comparison, pair.new, base->name);
    Circumstances given = HAS(base, ACCESS_PRIVATE) ? GIVEN(NOT_ACCESSIBLE)
                          : inherited               ? GIVEN(STILL_COMPILES)
                                                    : 0;
    return kept && (inherited || !takes_room(comparison, SIDE_OLD, base))
               ? given | GIVEN(LAYOUT_KEPT)
               : given;
}

static void compare_bases(Comparison *comparison, Pair pair, bool kept) {
    AUTO(pairing_free) Pairing bases = pair_bases(comparison, pair);
    const Member *reordered = first_reordered(comparison, &bases);
    FOR_EACH (old, bases.old) {
        const Member *new = successor_of(&bases, old);
        kept &= !new || new->offset == old->offset;
    }
    kept = kept && vtables_agree(comparison, pair);
    FOR_EACH (old, bases.old) {
        const Member *new = successor_of(&bases, old);
        if (!new) {
            record_base(comparison, CHANGE_BASE_CLASS_REMOVED, pair, old, NULL)->circumstances |=
                departure_circumstances(comparison, pair, old, kept);
            continue;
        }
        if (HAS(old, VIRTUAL) != HAS(new, VIRTUAL))
            record_base(comparison, CHANGE_BASE_CLASS_CHANGED, pair, old, new);
        else if (old == reordered)
            comparison_record(comparison, CHANGE_BASE_CLASS_CHANGED, pair)->member = old->name;
        compare_access(comparison, pair, old, new);
    }
    if (reordered)
        offer_cause(comparison, vtable_subject(pair.old->name));
    FOR_EACH (new, bases.new)
        if (!predecessor_of(&bases, new))
            record_base(comparison, CHANGE_BASE_CLASS_ADDED, pair, NULL, new)->circumstances |=
                kept && !HAS(new, VIRTUAL) ? GIVEN(LAYOUT_KEPT) : 0;
}

size_t compare_class(Comparison *comparison, Pair pair, bool kept) {
    const ChangeVec *changes = &comparison->diff->changes;
    size_t first = changes->count, cause = 0;
    compare_template_parameters(comparison, pair);
    if (!HAS(pair.old, FINAL) && HAS(pair.new, FINAL))
        comparison_record(comparison, CHANGE_FINAL_ADDED, pair);
    compare_bases(comparison, pair, kept);
    size_t bases_end = changes->count;
    compare_vtables(comparison, pair);
    bool same_pointer =
        has_vtable(comparison, SIDE_OLD, pair.old) == has_vtable(comparison, SIDE_NEW, pair.new);
    for (size_t i = first; i < (same_pointer ? bases_end : changes->count); i++)
        if (change_impact(&changes->items[i]) & IMPACT_BINARY)
            cause = i + 1;
    return cause;
}

Str resized_base(const Comparison *comparison, Pair pair) {
    AUTO_VEC EntityRefs ancestors = ancestors_of(comparison, SIDE_OLD, pair.old);
    FOR_EACH (old, ancestors) {
        const Entity *new = find_class(comparison, SIDE_NEW, (*old)->name);
        if (new &&new->size != (*old)->size && !HAS(*old, FOREIGN) && !HAS(*old, PRIVATE))
            return name_of_tag(comparison, SIDE_NEW, new->name);
    }
    return NULL;
}

bool inherits_field(const Comparison *comparison, Side side, const Entity *record,
                    const Member *field, uint64_t *offset) {
    MemberList bases = members_of_kind(record, MEMBER_BASE);
    FOR_EACH (base, bases) {
        const Entity *ancestor = class_of_base(comparison, side, base);
        const Member *found =
            ancestor ? comparison_member(comparison, ancestor, MEMBER_FIELD, field->name) : NULL;
        if (found && found->type == field->type) {
            *offset = base->offset + found->offset;
            return true;
        }
    }
    return false;
}

static EntityList constructors_of(const Comparison *comparison, const Entity *record) {
    Str name = str_format("%s::%s", record->name, cxx_leaf(record->name));
    return snapshot_named(comparison->old, comparison->space, name);
}

bool has_open_constructor(const Comparison *comparison, const Entity *record) {
    EntityList constructors = constructors_of(comparison, record);
    FOR_EACH (constructor, constructors)
        if (!HAS(constructor, ACCESS_PRIVATE) && !HAS(constructor, DELETED))
            return true;
    return !constructors.count && has_vtable(comparison, SIDE_OLD, record);
}

/* Whether the class, or one that it holds, is no POD as C++03 defines it. */
static bool is_non_pod(const Comparison *comparison, Side side, const Entity *record) {
    AUTO(map_free) Map seen = {0};
    AUTO_VEC EntityRefs pending = {0};
    VEC_PUSH(&pending, record);
    while (pending.count) {
        const Entity *each = pending.items[--pending.count];
        if (HAS(each, NON_POD) || HAS(each, NON_TRIVIAL))
            return true;
        FOR_EACH (member, each->members) {
            if (member->kind == MEMBER_BASE || member->kind == MEMBER_VIRTUAL)
                return true;
            if (member->kind != MEMBER_FIELD || !member->type)
                continue;
            TypeKind kind = type_behind_typedefs(comparison, side, member->type)->kind;
            if (HAS(member, ACCESS_PRIVATE) || HAS(member, ACCESS_PROTECTED) ||
                kind == TYPE_REFERENCE || kind == TYPE_RVALUE_REFERENCE)
                return true;
            const Entity *held = type_embedded_tag(comparison, side, member->type);
            if (held && map_add(&seen, held))
                VEC_PUSH(&pending, held);
        }
    }
    return false;
}

/* The Itanium ABI keeps a POD whole, unless it is empty. */
bool lends_tail_padding(const Comparison *comparison, const Entity *record) {
    if (record->kind != ENTITY_STRUCT || HAS(record, FINAL) || HAS(record, ACCESS_PRIVATE) ||
        (constructors_of(comparison, record).count && !has_open_constructor(comparison, record)))
        return false;
    return !members_of_kind(record, MEMBER_FIELD).count || is_non_pod(comparison, SIDE_OLD, record);
}

static bool header_is_cxx(const Comparison *comparison, const Entity *record) {
    const Entity *header = snapshot_find(comparison->new, SPACE_HEADER, record->file, NULL);
    return header && !HAS(header, READ_AS_C);
}

/* Debug info does not show every constructor, so only headers tell. */
bool takes_tail_padding_back(const Comparison *comparison, Pair pair) {
    return comparison->space == SPACE_SOURCE && header_is_cxx(comparison, pair.new) &&
           members_of_kind(pair.old, MEMBER_FIELD).count &&
           lends_tail_padding(comparison, pair.old) && !is_non_pod(comparison, SIDE_NEW, pair.new);
}
