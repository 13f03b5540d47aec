/* Compares structs and unions. Each added, removed or changed field is a finding. Its consequences
 * (the new size, the offsets of later fields) are details of that finding. */
#include "signatures/diff/cxx/passes.h"
#include "signatures/diff/extents.h"
#include "signatures/diff/trial_layout.h"
#include "signatures/model/spell.h"

#include <assert.h>
#include <inttypes.h>

/* These excuse a change, which still explains the new size. */
#define GROWTH_GUARDS                                                                              \
    (GIVEN(SIZE_GUARDED) | GIVEN(MAYBE_SIZE_GUARDED) | GIVEN(FIELD_MASK) | GIVEN(ROOM_IN_UNION) |  \
     GIVEN(LIBRARY_ALLOCATES))

typedef struct Layouts {
    Comparison *comparison;
    Pair pair;
    const Entity *shapes[2]; /* by side: the records, or else their trial layouts */
    Pairing fields;
    bool known;            /* whether the offsets and sizes are real, and so may be reported */
    bool ignores_reserve;  /* whether reserved fields count as ordinary ones */
    bool shifted, resized; /* whether a kept field moved; whether the size changed */
    Str resized_part;      /* a base or embedded type whose own change is reported; or NULL */
    uint64_t old_end;      /* in bits, of the last old field that is not reserved */
    uint64_t old_tail;     /* in bits: where the padding after all old fields starts */
    Circumstances guard, front_guard; /* what makes growth safe, at the end or at the start */
    size_t latest_cause;              /* 1 + the index of the last change that can move a field */
    /* Filled only if no field shifted: */
    Extents unpaired[2]; /* by side: removed or added fields, except reserved ones */
    Extents reserve;     /* the old reserved fields */
    Extents vacated;     /* the space left by reserved fields that moved further back */
} Layouts;

static void layouts_free(Layouts *layouts) {
    pairing_free(&layouts->fields);
    VEC_FREE(&layouts->unpaired[SIDE_OLD]);
    VEC_FREE(&layouts->unpaired[SIDE_NEW]);
    VEC_FREE(&layouts->reserve);
    VEC_FREE(&layouts->vacated);
}

static bool is_reserved(const Layouts *layouts, Side side, const Member *field) {
    return !layouts->ignores_reserve &&
           is_reserved_field(layouts->comparison, side, layouts->shapes[side], field);
}

/* A reserved field that keeps its name must keep its form too. */
static bool was_reserved(const Layouts *layouts, const Member *old) {
    const Member *new = successor_of(&layouts->fields, old);
    return is_reserved(layouts, SIDE_OLD, old) &&
           (!new || new->type == old->type || is_reserved(layouts, SIDE_NEW, new));
}

static uint64_t end_of(const Layouts *layouts, Side side, const Member *field) {
    uint64_t size = type_size(layouts->comparison, side, field->type);
    return field->offset + (field->width ? field->width : 8 * (size ? size : !layouts->known));
}

static Extent extent_of(const Layouts *layouts, Side side, const Member *field) {
    return (Extent){field->offset, end_of(layouts, side, field)};
}

static void map_extents(Layouts *layouts) {
    const Pairing *fields = &layouts->fields;
    FOR_EACH (old, fields->old) {
        const Member *new = successor_of(fields, old);
        Extent extent = extent_of(layouts, SIDE_OLD, old);
        bool reserved = was_reserved(layouts, old);
        if (reserved || !new)
            VEC_PUSH(reserved ? &layouts->reserve : &layouts->unpaired[SIDE_OLD], extent);
        if (reserved && new &&end_of(layouts, SIDE_NEW, new) > extent.end)
            VEC_PUSH(&layouts->vacated, (Extent){old->offset, new->offset});
    }
    FOR_EACH (new, fields->new)
        if (!predecessor_of(fields, new) && !is_reserved(layouts, SIDE_NEW, new))
            VEC_PUSH(&layouts->unpaired[SIDE_NEW], extent_of(layouts, SIDE_NEW, new));
    extents_finish(&layouts->unpaired[SIDE_OLD]);
    extents_finish(&layouts->unpaired[SIDE_NEW]);
    extents_finish(&layouts->reserve);
    extents_finish(&layouts->vacated);
}

/* Whether `field` shares bits with a field that only the other side has. */
static bool overlaps_unpaired(const Layouts *layouts, Side side, const Member *field) {
    return extents_overlap(&layouts->unpaired[!side], extent_of(layouts, side, field));
}

static bool overlaps_reserve(const Layouts *layouts, const Member *added) {
    return extents_overlap(&layouts->reserve, extent_of(layouts, SIDE_NEW, added));
}

/* If `new` is a union of the same size that still has the old field's type, that member; else NULL.
 * Where a small struct is passed by value, the other members could change its registers. */
static const Member *wrapped_in_union(const Layouts *layouts, const Member *old,
                                      const Member *new) {
    enum { LARGEST_IN_REGISTERS = 32 };
    const Entity *record = layouts->pair.old;
    const Entity *wrapper = type_embedded_tag(layouts->comparison, SIDE_NEW, new->type);
    if (!wrapper || wrapper->kind != ENTITY_UNION || !layouts->known ||
        (record->size <= LARGEST_IN_REGISTERS && holders_of(layouts->comparison, record)) ||
        end_of(layouts, SIDE_OLD, old) != end_of(layouts, SIDE_NEW, new))
        return NULL;
    FOR_EACH (member, wrapper->members)
        if (member->kind == MEMBER_FIELD &&
            types_equivalent(layouts->comparison, old->type, member->type))
            return member;
    return NULL;
}

static void pair_renamed_fields(Layouts *layouts) {
    Pairing *fields = &layouts->fields;
    AUTO(map_free) Map added = {0};
    FOR_EACH (new, fields->new)
        if (!predecessor_of(fields, new) && !is_reserved(layouts, SIDE_NEW, new))
            map_slot(&added, (uintptr_t)(new->offset | (UINT64_C(1) << 62)))->constant = new;
    FOR_EACH (old, fields->old) {
        const MapValue *found = map_find(&added, (uintptr_t)(old->offset | (UINT64_C(1) << 62)));
        const Member *new = found ? found->constant : NULL;
        if (new && !successor_of(fields, old) && !predecessor_of(fields, new) &&
            !was_reserved(layouts, old) && old->width == new->width &&
            (types_equivalent(layouts->comparison, old->type, new->type) ||
             wrapped_in_union(layouts, old, new)))
            pairing_link(fields, old, new);
    }
}

static Change *record_field(Layouts *layouts, ChangeKind kind, const Member *old, const Member *new,
                            Circumstances given) {
    assert(old || new);
    Change *change = comparison_record(layouts->comparison, kind, layouts->pair);
    change->member = old ? old->name : new->name;
    change->before = old ? spell_member(old) : NULL;
    change->after = new ? spell_member(new) : NULL;
    change->circumstances |= given;
    if (old && (HAS(old, ACCESS_PRIVATE) || HAS(old, PRIVATE)) &&
        (rules[kind].impact & IMPACT_SOURCE))
        change->circumstances |= GIVEN(NOT_ACCESSIBLE);
    if (rules_classify(kind, given & ~GROWTH_GUARDS) & IMPACT_BINARY)
        layouts->latest_cause = layouts->comparison->diff->changes.count;
    return change;
}

/* Whether `added` pushed a reserved field back, growing the struct, instead of consuming it. */
static bool pushes_reserve(const Layouts *layouts, const Member *added) {
    return layouts->resized &&
           extents_overlap(&layouts->vacated, (Extent){added->offset, added->offset + 1});
}

/* Whether `added` lies where users' subclasses have put their own fields. */
static bool fills_lent_tail(const Layouts *layouts, const Member *added) {
    return !layouts->shifted && !layouts->resized &&
           end_of(layouts, SIDE_NEW, added) > layouts->old_tail &&
           lends_tail_padding(layouts->comparison, layouts->pair.old);
}

/* Whether `added` is another member of a union that holds an old field, and takes no more room. */
static bool is_alternative(const Layouts *layouts, const Member *added) {
    FOR_EACH (field, layouts->fields.new)
        if (field->offset == added->offset && predecessor_of(&layouts->fields, field) &&
            end_of(layouts, SIDE_NEW, field) >= end_of(layouts, SIDE_NEW, added))
            return true;
    return false;
}

static void record_added(Layouts *layouts, const Member *new) {
    Circumstances given = 0;
    uint64_t offset;
    if (inherits_field(layouts->comparison, SIDE_OLD, layouts->pair.old, new, &offset) &&
        (!layouts->known || (offset == new->offset && !layouts->resized)))
        return;
    if (layouts->front_guard) {
        given = layouts->front_guard;
    } else if (!layouts->shifted) {
        if (end_of(layouts, SIDE_NEW, new) <= 8 * layouts->shapes[SIDE_OLD]->size &&
            overlaps_reserve(layouts, new) && !pushes_reserve(layouts, new))
            given = GIVEN(RESERVED_SPACE);
        else if (layouts->guard && (new->offset >= layouts->old_end || !layouts->resized))
            given = layouts->guard;
        else if (layouts->guard && is_alternative(layouts, new))
            given = GIVEN(LAYOUT_KEPT);
        else if (fills_lent_tail(layouts, new))
            given = GIVEN(TAIL_PADDING);
        else if (!layouts->resized)
            given = new->offset == 0 || layouts->pair.new->kind == ENTITY_UNION ||
                            overlaps_unpaired(layouts, SIDE_NEW, new) ||
                            (new > layouts->fields.new.items &&new->offset <
                             end_of(layouts, SIDE_NEW, new - 1))
                        ? GIVEN(LAYOUT_KEPT)
                        : GIVEN(PADDING);
    }
    record_field(layouts, CHANGE_FIELD_ADDED, NULL, new, given);
}

static void record_removed(Layouts *layouts, const Member *old) {
    uint64_t offset;
    if (inherits_field(layouts->comparison, SIDE_NEW, layouts->pair.new, old, &offset)) {
        if (layouts->known && offset != old->offset)
            record_field(layouts, CHANGE_FIELD_MOVED, old, old, 0);
        return;
    }
    bool kept =
        !layouts->shifted && !layouts->resized &&
        (layouts->pair.old->kind == ENTITY_UNION || !overlaps_unpaired(layouts, SIDE_OLD, old));
    record_field(layouts, CHANGE_FIELD_REMOVED, old, NULL, kept ? GIVEN(LAYOUT_KEPT) : 0);
}

static Str spell_offset(uint64_t bits) {
    return bits % 8 ? str_format("%" PRIu64 ":%" PRIu64, bits / 8, bits % 8)
                    : str_format("%" PRIu64, bits / 8);
}

/* The name under which a change to the field's type is reported: its tag's, else its typedef's. */
static Str name_of_part(const Comparison *comparison, const Type *type, const Entity *tag) {
    while (type && type->inner)
        type = type->inner;
    return tag ? name_of_tag(comparison, SIDE_NEW, tag->name) : type ? type->name : NULL;
}

static void note_embedded_change(Layouts *layouts, const Member *old, const Member *new) {
    const Comparison *comparison = layouts->comparison;
    const Entity *before = type_embedded_tag(comparison, SIDE_OLD, old->type);
    const Entity *after = type_embedded_tag(comparison, SIDE_NEW, new->type);
    bool changed =
        type_size(comparison, SIDE_OLD, old->type) != type_size(comparison, SIDE_NEW, new->type) ||
        (before && after && before->alignment != after->alignment);
    if (changed && !(before && (HAS(before, FOREIGN) || HAS(before, PRIVATE))))
        layouts->resized_part = name_of_part(comparison, old->type, after);
}

static void compare_mutability(Layouts *layouts, const Member *old, const Member *new) {
    if (HAS(old, MUTABLE) == HAS(new, MUTABLE) || HAS(old, ACCESS_PRIVATE))
        return;
    ChangeKind kind = HAS(old, MUTABLE) ? CHANGE_MUTABLE_REMOVED : CHANGE_MUTABLE_ADDED;
    Change *change = record_field(layouts, kind, old, new, 0);
    Str *spelling = HAS(old, MUTABLE) ? &change->before : &change->after;
    *spelling = str_format("mutable %s", *spelling);
}

/* More elements at the very end of a struct are like more fields there, if a count says how many
 * are in use or the array is mere storage. */
static Circumstances longer_array_guard(const Layouts *layouts, const Member *old,
                                        const Member *new) {
    const Type *before = old->type, *after = new->type;
    if (layouts->shifted || !before || !after || before->kind != TYPE_ARRAY ||
        after->kind != TYPE_ARRAY || after->length <= before->length ||
        end_of(layouts, SIDE_OLD, old) != layouts->old_end ||
        !types_equivalent(layouts->comparison, before->inner, after->inner))
        return 0;
    bool is_guarded =
        layouts->fields.old.count == 1
            ? is_set_up_with_size(layouts->comparison, layouts->pair.old)
            : layouts->guard == GIVEN(SIZE_GUARDED) && states_count(layouts->pair.old);
    return is_guarded ? GIVEN(MAYBE_SIZE_GUARDED) : 0;
}

static void compare_kept(Layouts *layouts, const Member *old, const Member *new) {
    const Comparison *comparison = layouts->comparison;
    const Member *wrapped = wrapped_in_union(layouts, old, new);
    if (old->name != new->name) {
        Hint hint = {HINT_USE, wrapped ? str_format("%s.%s", new->name, wrapped->name) : new->name};
        record_field(layouts, CHANGE_FIELD_RENAMED, old, new, 0)->hint = hint;
        if (wrapped)
            return;
    }
    /* A type that only one side could read is known there by its meaning, and here by its text. */
    bool is_comparable = HAS(old, UNKNOWN_TYPE) == HAS(new, UNKNOWN_TYPE);
    if (is_comparable && old->width != new->width)
        record_field(layouts, CHANGE_FIELD_WIDTH_CHANGED, old, new, 0);
    else if (is_comparable && !types_equivalent(comparison, old->type, new->type))
        record_field(
            layouts, CHANGE_FIELD_RETYPED, old, new,
            retyping_circumstances(comparison, layouts->pair, old->type, new->type, ROLE_STORAGE) |
                (wrapped ? GIVEN(SAME_REPRESENTATION) : 0) | longer_array_guard(layouts, old, new));
    else
        note_embedded_change(layouts, old, new);
    compare_mutability(layouts, old, new);
    compare_access(layouts->comparison, layouts->pair, old, new);
}

/* A new reserved field is a finding only when the struct grows for it, or subclasses lose room. */
static bool takes_room(const Layouts *layouts, const Member *added) {
    return !is_reserved(layouts, SIDE_NEW, added) || fills_lent_tail(layouts, added) ||
           (layouts->resized &&
            end_of(layouts, SIDE_NEW, added) > 8 * layouts->shapes[SIDE_OLD]->size &&
            !overlaps_reserve(layouts, added) && !layouts->shifted);
}

typedef struct Shift {
    size_t cause; /* 1 + the index of the change behind the shift, or 0 */
    Detail detail;
} Shift;

typedef VEC(Shift) ShiftVec;

/* Walks both field lists in step, so that each shift is attributed to the preceding change. */
static void compare_fields(Layouts *layouts, ShiftVec *shifts) {
    const Pairing *fields = &layouts->fields;
    const Member *reordered = layouts->shifted ? pairing_first_out_of_order(fields) : NULL;
    size_t next = 0;
    for (size_t i = 0; i <= fields->old.count; i++) {
        const Member *old = i < fields->old.count ? &fields->old.items[i] : NULL;
        const Member *new = old ? successor_of(fields, old) : NULL;
        size_t stop = new ? (size_t)(new - fields->new.items) : old ? 0 : fields->new.count;
        for (; next < stop; next++)
            if (!fields->predecessors[next] && takes_room(layouts, &fields->new.items[next]))
                record_added(layouts, &fields->new.items[next]);
        if (!old || was_reserved(layouts, old))
            continue;
        if (!new) {
            record_removed(layouts, old);
            continue;
        }
        if (old == reordered)
            record_field(layouts, CHANGE_FIELD_MOVED, old, new, 0);
        if (layouts->known && old->offset != new->offset)
            VEC_PUSH(shifts, (Shift){layouts->latest_cause,
                                     {DETAIL_OFFSET, old->name, spell_offset(old->offset),
                                      spell_offset(new->offset)}});
        compare_kept(layouts, old, new);
    }
}

/* Records a layout change that no field change explains, as after `#pragma pack`. */
static void record_unexplained(Layouts *layouts, const ShiftVec *shifts) {
    const Entity *old = layouts->pair.old, *new = layouts->pair.new;
    bool realigned = old->alignment && new->alignment && old->alignment != new->alignment;
    if (!realigned && !layouts->resized && !shifts->count)
        return;
    ChangeKind kind = realigned && !(layouts->resized && shifts->count) ? CHANGE_ALIGNMENT_CHANGED
                      : layouts->resized                                ? CHANGE_SIZE_CHANGED
                                                                        : CHANGE_FIELD_MOVED;
    Change *change = comparison_record(layouts->comparison, kind, layouts->pair);
    if (kind == CHANGE_FIELD_MOVED) {
        change->member = shifts->items->detail.subject;
    } else {
        bool sized = kind == CHANGE_SIZE_CHANGED;
        const char *measure = sized ? "sizeof" : "alignof";
        change->before = str_format("%s(%s) == %" PRIu64, measure, change->name,
                                    sized ? old->size : old->alignment);
        change->after = str_format("%s(%s) == %" PRIu64, measure, change->name,
                                   sized ? new->size : new->alignment);
    }
    if (kind == CHANGE_SIZE_CHANGED && !shifts->count && new->size > old->size)
        change->circumstances |= layouts->guard;
    if (layouts->resized_part)
        fold_under_name(layouts->comparison, change,
                        (CauseName){.space = old->space, .name = layouts->resized_part});
    layouts->latest_cause = layouts->comparison->diff->changes.count;
}

static void list_consequences(Layouts *layouts, size_t first, const ShiftVec *shifts) {
    Comparison *comparison = layouts->comparison;
    ChangeVec *changes = &comparison->diff->changes;
    const Entity *old = layouts->pair.old, *new = layouts->pair.new;
    for (size_t i = first; i < changes->count; i++) {
        Change *change = &changes->items[i];
        Circumstances given = change->circumstances & ~GROWTH_GUARDS & ~layouts->pair.given;
        if (!(rules_classify(change->kind, given) & IMPACT_BINARY))
            continue;
        if (layouts->resized)
            comparison_add_detail(comparison, change,
                                  detail_of_numbers(DETAIL_SIZE, old->size, new->size));
        if (old->alignment && new->alignment && old->alignment != new->alignment)
            comparison_add_detail(
                comparison, change,
                detail_of_numbers(DETAIL_ALIGNMENT, old->alignment, new->alignment));
    }
    FOR_EACH (shift, *shifts) {
        size_t cause = shift->cause ? shift->cause : layouts->latest_cause;
        comparison_add_detail(comparison, &changes->items[cause - 1], shift->detail);
    }
}

/* Whether all old fields keep their distance from the end, and all new ones lie before them. */
static bool grows_at_front(const Layouts *layouts) {
    const Entity *old = layouts->shapes[SIDE_OLD], *new = layouts->shapes[SIDE_NEW];
    if (!layouts->known || new->size <= old->size)
        return false;
    uint64_t growth = 8 * (new->size - old->size);
    FOR_EACH (field, layouts->fields.new) {
        const Member *before = predecessor_of(&layouts->fields, field);
        if (before ? field->offset != before->offset + growth : field->offset >= growth)
            return false;
    }
    return true;
}

static void survey(Layouts *layouts) {
    const Entity *old = layouts->shapes[SIDE_OLD], *new = layouts->shapes[SIDE_NEW];
    pair_renamed_fields(layouts);
    layouts->resized = old->size != new->size;
    FOR_EACH (field, layouts->fields.old) {
        const Member *successor = successor_of(&layouts->fields, field);
        uint64_t end = end_of(layouts, SIDE_OLD, field);
        if (successor && successor->offset != field->offset && !was_reserved(layouts, field))
            layouts->shifted = true;
        if (!was_reserved(layouts, field) && end > layouts->old_end)
            layouts->old_end = end;
        if (end > layouts->old_tail)
            layouts->old_tail = (end + 7) / 8 * 8;
    }
    if (!layouts->shifted)
        map_extents(layouts);
    else if (grows_at_front(layouts))
        layouts->front_guard = front_growth_guard(layouts->comparison, layouts->pair.old);
    /* A size field cannot signal a new field that fits in padding, but a version field can. */
    if (new->size > old->size ||
        (layouts->fields.new.count > layouts->fields.old.count &&states_version(old)))
        layouts->guard = growth_guard(layouts->comparison, layouts->pair);
    /* A guessed size or offset cannot be reported, so the reserved field that changes it must be.
     */
    layouts->ignores_reserve =
        !layouts->known && (layouts->shifted || (layouts->resized && !layouts->guard));
}

void compare_records(Comparison *comparison, Pair pair) {
    if (HAS(pair.old, BEHIND_HANDLE))
        pair.given |= GIVEN(LIKELY_OPAQUE);
    Layouts layouts = {.comparison = comparison,
                       .pair = pair,
                       .shapes = {pair.old, pair.new},
                       .known = !flags_overlap(FLAGS_UNION(pair.old->flags, pair.new->flags),
                                               FLAGS(FLAG_UNKNOWN_LAYOUT, FLAG_TEMPLATE))};
    AUTO(trial_layouts_free) TrialLayouts trial = {0};
    if (!layouts.known) {
        trial_layouts_make(comparison, pair, &trial);
        layouts.shapes[SIDE_OLD] = &trial.records[SIDE_OLD];
        layouts.shapes[SIDE_NEW] = &trial.records[SIDE_NEW];
    }
    layouts.fields = pairing_by_name(members_of_kind(layouts.shapes[SIDE_OLD], MEMBER_FIELD),
                                     members_of_kind(layouts.shapes[SIDE_NEW], MEMBER_FIELD));
    AUTO_VEC ShiftVec shifts = {0};
    size_t first = comparison->diff->changes.count;
    survey(&layouts);
    layouts.latest_cause = compare_class(comparison, pair, !layouts.resized && !layouts.shifted);
    layouts.resized_part = resized_base(comparison, pair);
    compare_fields(&layouts, &shifts);
    if (layouts.known && !layouts.latest_cause)
        record_unexplained(&layouts, &shifts);
    if (layouts.known)
        list_consequences(&layouts, first, &shifts);
    if (!(comparison_impact_since(comparison, first) & IMPACT_BINARY))
        compare_triviality(comparison, pair);
    if (layouts.known && layouts.old_tail < 8 * pair.old->size &&
        !(comparison_impact_since(comparison, first) & IMPACT_BINARY) &&
        takes_tail_padding_back(comparison, pair)) {
        Change *change = comparison_record(comparison, CHANGE_TAIL_PADDING_TAKEN, pair);
        change->before = str_format("%s is no POD", change->name);
        change->after = str_format("%s is a POD", change->name);
    }
    layouts_free(&layouts);
}
