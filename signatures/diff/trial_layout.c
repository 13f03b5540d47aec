#include "signatures/diff/trial_layout.h"

#include "signatures/diff/cxx/passes.h"

/* In bytes. */
typedef struct Shape {
    uint64_t size, alignment;
} Shape;

static const Shape guesses[] = {{1, 1}, {2, 2}, {4, 4}, {8, 8}, {16, 16}, {1 << 16, 8}};

static uint64_t round_up(uint64_t number, uint64_t multiple) {
    return multiple ? (number + multiple - 1) / multiple * multiple : number;
}

static Shape shape_of(const Comparison *comparison, Side side, const Type *type, Shape guess) {
    uint64_t size = type_size(comparison, side, type);
    if (!size)
        return guess;
    const Entity *tag = type_embedded_tag(comparison, side, type);
    uint64_t element = type_size(comparison, side, type_element(comparison, side, type));
    return (Shape){size, tag && tag->alignment ? tag->alignment : element};
}

/* A field that only the new side has may be of a larger type than any that was there. */
static Shape guess_for(const Comparison *comparison, Pair pair, const Member *field, Shape guess) {
    if (pair.new->kind == ENTITY_UNION &&
        !comparison_member(comparison, pair.old, MEMBER_FIELD, field->name))
        guess.size *= 2;
    return guess;
}

static bool has_head(const Entity *record) {
    return members_of_kind(record, MEMBER_BASE).count ||
           members_of_kind(record, MEMBER_VIRTUAL).count;
}

/* The number of unknown parts before the first field. One stands for a vtable pointer and for bases
 * that may well be empty, and is the same on both sides. */
static uint64_t parts_of_head(const Comparison *comparison, Pair pair, Side side) {
    uint64_t parts = has_head(pair.old) || has_head(pair.new);
    MemberList bases = members_of_kind(side == SIDE_OLD ? pair.old : pair.new, MEMBER_BASE);
    FOR_EACH (base, bases) {
        const Entity *record = class_of_base(comparison, side, base);
        parts += HAS(base, UNKNOWN_TYPE) || (record && members_of_kind(record, MEMBER_FIELD).count);
    }
    return parts;
}

static void lay_out(const Comparison *comparison, Pair pair, Side side, Shape guess,
                    TrialLayouts *trial) {
    Entity *record = &trial->records[side];
    uint64_t start = 0, end = 8 * guess.size * parts_of_head(comparison, pair, side); /* in bits */
    uint64_t alignment = end ? guess.alignment : 1;
    FOR_EACH (field, trial->members[side]) {
        if (field->kind != MEMBER_FIELD)
            continue;
        Shape shape =
            shape_of(comparison, side, field->type, guess_for(comparison, pair, field, guess));
        bool overlaps = record->kind == ENTITY_UNION || HAS(field, ANONYMOUS);
        bool shares_unit = field->width && end % (8 * shape.size) + field->width <= 8 * shape.size;
        start = overlaps ? start : end;
        field->offset = shares_unit && !overlaps ? start : round_up(start, 8 * shape.alignment);
        start = field->offset;
        uint64_t own_end = start + (field->width ? field->width : 8 * shape.size);
        end = own_end > end ? own_end : end;
        alignment = shape.alignment > alignment ? shape.alignment : alignment;
    }
    record->size = round_up(end ? (end + 7) / 8 : 1, alignment);
    record->alignment = (uint32_t)alignment;
}

static bool moves_a_field(const Comparison *comparison, const TrialLayouts *trial) {
    const Entity *old = &trial->records[SIDE_OLD];
    AUTO(pairing_free)
    Pairing fields = pairing_by_name(members_of_kind(old, MEMBER_FIELD),
                                     members_of_kind(&trial->records[SIDE_NEW], MEMBER_FIELD));
    FOR_EACH (field, fields.old) {
        const Member *new = successor_of(&fields, field);
        if (new &&new->offset != field->offset &&
            !is_reserved_field(comparison, SIDE_OLD, old, field))
            return true;
    }
    return false;
}

void trial_layouts_make(const Comparison *comparison, Pair pair, TrialLayouts *trial) {
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        Entity *record = &trial->records[side];
        *record = side == SIDE_OLD ? *pair.old : *pair.new;
        FOR_EACH (member, record->members)
            VEC_PUSH(&trial->members[side], *member);
        record->members.items = trial->members[side].items;
    }
    const Shape *chosen = NULL;
    for (const Shape *guess = guesses; guess < guesses + COUNT_OF(guesses); guess++) {
        lay_out(comparison, pair, SIDE_OLD, *guess, trial);
        lay_out(comparison, pair, SIDE_NEW, *guess, trial);
        if (moves_a_field(comparison, trial))
            return;
        if (!chosen && trial->records[SIDE_OLD].size != trial->records[SIDE_NEW].size)
            chosen = guess;
    }
    for (Side side = SIDE_OLD; chosen && side <= SIDE_NEW; side++)
        lay_out(comparison, pair, side, *chosen, trial);
}

void trial_layouts_free(TrialLayouts *trial) {
    VEC_FREE(&trial->members[SIDE_OLD]);
    VEC_FREE(&trial->members[SIDE_NEW]);
}
