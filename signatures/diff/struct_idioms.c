/* Recognises idioms that let a struct change safely: reserved fields, a field for its size or
 * version, a mask of its fields, room in a union, and allocation by the library. */
#include "signatures/diff/cxx/passes.h"
#include "signatures/diff/name_words.h"

#include <string.h>

static bool is_integer(const Comparison *comparison, Side side, const Type *type) {
    Arithmetic arithmetic = type_arithmetic(comparison, side, type);
    return arithmetic == ARITHMETIC_SIGNED || arithmetic == ARITHMETIC_UNSIGNED;
}

/* Whether the field ends where alignment would have ended a hole anyway. */
static bool fills_hole(const Comparison *comparison, Side side, const Entity *record,
                       const Member *field) {
    uint64_t size = type_size(comparison, side, field->type);
    return size && size < record->alignment && (field->offset / 8 + size) % (2 * size) == 0;
}

bool is_reserved_field(const Comparison *comparison, Side side, const Entity *record,
                       const Member *field) {
    const char *name = field->name;
    if (!field->type || !name_says(name, "reserved padding") || name_says(name, "not-reserved"))
        return false;
    const Type *element = type_element(comparison, side, field->type);
    bool is_array = type_behind_typedefs(comparison, side, field->type)->kind == TYPE_ARRAY;
    bool is_raw =
        is_integer(comparison, side, element) || type_unqualified(element)->kind == TYPE_POINTER;
    bool says_no_more = name_says_only(name, "reserved padding reserved-form", NULL);
    if (is_raw && (is_array || field->width))
        return true;
    if (name_says(name, "reserved"))
        return says_no_more ? type_arithmetic(comparison, side, element) != ARITHMETIC_BOOL
                            : is_raw && name_says(name_last_word(name), "reserved");
    /* A plain `int pad` is as likely the margin of a convolution. */
    return is_raw && says_no_more &&
           (*name == '_' || name_without_numbers(name) != name ||
            type_arithmetic(comparison, side, element) != ARITHMETIC_SIGNED ||
            fills_hole(comparison, side, record, field));
}

/* In `{size_t size; char *data;}` the size is that of the data. */
static bool holds_buffer(MemberList fields) {
    FOR_EACH (field, fields)
        if (field->type && field->type->inner &&
            (name_says(field->name, "buffer") ||
             (field->type->kind == TYPE_ARRAY && !field->type->length)))
            return true;
    return false;
}

bool states_version(const Entity *record) {
    MemberList fields = members_of_kind(record, MEMBER_FIELD);
    for (size_t i = 0; i < fields.count && i < 3; i++)
        if (name_says(fields.items[i].name, "own-version"))
            return true;
    return false;
}

bool states_count(const Entity *record) {
    MemberList fields = members_of_kind(record, MEMBER_FIELD);
    FOR_EACH (field, fields)
        if (name_says(field->name, "count"))
            return true;
    return false;
}

/* Whether the field holds the struct's own size or version, and not that of a driver or a buffer.
 */
static bool is_own(const Comparison *comparison, const Entity *record, Str field, const char *row) {
    return name_says(field, row) && name_says_only(field, str_format("%s itself guard-form", row),
                                                   name_of_tag(comparison, SIDE_OLD, record->name));
}

/* `{int length; int width;}` and `{size_t length; char *name;}` measure something else. */
static bool has_nothing_to_measure(const Comparison *comparison, MemberList fields) {
    FOR_EACH (field, fields) {
        const Type *type = type_behind_typedefs(comparison, SIDE_OLD, field->type);
        if (!type || type_unqualified(type)->inner || name_says(field->name, "dimension"))
            return false;
    }
    return true;
}

/* The field that says in so many words that it holds the struct's size, as `struct_len` does. */
static bool has_own_size_anywhere(const Comparison *comparison, const Entity *record) {
    MemberList fields = members_of_kind(record, MEMBER_FIELD);
    FOR_EACH (field, fields)
        if (name_says(field->name, "itself") && !name_says_only(field->name, "itself", NULL) &&
            name_says(field->name, "own-size own-length") &&
            name_says_only(field->name, "own-size own-length itself guard-form", NULL) &&
            is_integer(comparison, SIDE_OLD, field->type))
            return true;
    return false;
}

static Circumstances length_guard(Comparison *comparison, const Entity *record, MemberList fields) {
    if (!is_own(comparison, record, fields.items->name, "own-length"))
        return 0;
    if (has_sizing_macro(comparison, record))
        return GIVEN(SIZE_GUARDED);
    return has_nothing_to_measure(comparison, fields) ? GIVEN(MAYBE_SIZE_GUARDED) : 0;
}

static Circumstances stated_guard(Comparison *comparison, const Entity *record) {
    MemberList fields = members_of_kind(record, MEMBER_FIELD);
    if (has_own_size_anywhere(comparison, record))
        return GIVEN(SIZE_GUARDED);
    if (!fields.count || !is_integer(comparison, SIDE_OLD, fields.items->type))
        return 0;
    Str first = fields.items[0].name, second = fields.count > 1 ? fields.items[1].name : "";
    bool sized = is_own(comparison, record, first, "own-size");
    if (is_own(comparison, record, first, "own-version") || (sized && name_says(first, "itself")) ||
        (name_says(first, "magic") && (is_own(comparison, record, second, "own-size") ||
                                       is_own(comparison, record, second, "own-version"))))
        return GIVEN(SIZE_GUARDED);
    if (name_says(first, "own-size own-version") && has_sizing_macro(comparison, record))
        return GIVEN(SIZE_GUARDED);
    if (!name_says(first, "own-size") || !name_says_only(first, "own-size", NULL))
        return length_guard(comparison, record, fields);
    if (name_says(second, "own-version magic"))
        return GIVEN(SIZE_GUARDED);
    return holds_buffer(fields) ? 0 : GIVEN(MAYBE_SIZE_GUARDED);
}

/* The endings of `params_s` and `params_t` do not count. */
static bool has_all_words(const char *name, const char *wanted) {
    size_t found = 0;
    for (Str word; (word = name_next_word(&wanted));) {
        if (word_in(word, "s t"))
            continue;
        if (!name_has_word(name, word))
            return false;
        found++;
    }
    return found > 0;
}

static bool is_named_after_field(const Entity *constant, const Member *field) {
    const char *name = field->name;
    Str first = name_next_word(&name);
    return first && (name_has_word(name_last_word(constant->name), first) ||
                     has_all_words(constant->name, field->name));
}

/* Whether the old release has a bit for one of the fields in the same enum, or under the same name
 * but for its last word. */
static bool joins_bits_of(const Comparison *comparison, const Entity *record, const Entity *bit) {
    size_t prefix = (size_t)(name_last_word(bit->name) - bit->name);
    FOR_EACH (other, comparison->old->spaces[SPACE_SOURCE]) {
        if (other->file != bit->file || !is_constant(other) ||
            (bit->owner ? other->owner != bit->owner
                        : strncmp(other->name, bit->name, prefix) != 0))
            continue;
        FOR_EACH (field, record->members)
            if (is_named_after_field(other, field))
                return true;
    }
    return false;
}

/* Whether the new release has a new bit that is named after the struct or a new field, or that
 * stands among the bits of the old fields. */
static bool gains_mask_bit(const Comparison *comparison, Pair pair) {
    MemberList fields = members_of_kind(pair.new, MEMBER_FIELD);
    FOR_EACH (constant, comparison->new->spaces[SPACE_SOURCE]) {
        uint64_t value = is_constant(constant) ? (uint64_t)constant_value(constant) : 0;
        if (!value || (value & (value - 1)) ||
            snapshot_named(comparison->old, SPACE_SOURCE, constant->name).count)
            continue;
        FOR_EACH (field, fields)
            if (!comparison_member(comparison, pair.old, MEMBER_FIELD, field->name) &&
                is_named_after_field(constant, field))
                return true;
        if (has_all_words(constant->name, name_of_tag(comparison, SIDE_NEW, pair.new->name)) ||
            (constant->file == pair.new->file &&joins_bits_of(comparison, pair.old, constant)))
            return true;
    }
    return false;
}

/* Debug info lacks macros and unused enums, so without headers the mask's name must do. */
static bool has_field_mask(const Comparison *comparison, Pair pair) {
    MemberList fields = members_of_kind(pair.old, MEMBER_FIELD);
    FOR_EACH (field, fields) {
        if (!name_says(field->name, "mask") || !is_integer(comparison, SIDE_OLD, field->type) ||
            !name_says_only(field->name, "mask mask-subject", NULL))
            continue;
        return comparison->diff->evidence & EVIDENCE_HEADERS
                   ? gains_mask_bit(comparison, pair)
                   : name_last_word(field->name) != field->name;
    }
    return false;
}

/* Whether the old `holder` kept more room at `field` than the grown struct needs. */
static bool has_room(const Comparison *comparison, const Entity *holder, const Member *field,
                     uint64_t size) {
    if (type_behind_typedefs(comparison, SIDE_OLD, field->type)->kind == TYPE_ARRAY)
        return false;
    FOR_EACH (other, holder->members)
        if (other->kind == MEMBER_FIELD && other->offset == field->offset &&
            type_size(comparison, SIDE_OLD, other->type) >= size)
            return true;
    return false;
}

static bool fits_its_unions(Comparison *comparison, Pair pair) {
    if (is_reached_by_pointer(comparison, pair.old))
        return false;
    for (const EntityChain *it = holders_of(comparison, pair.old); it; it = it->next) {
        const Entity *old = it->entity;
        const Entity *new = snapshot_find(comparison->new, old->space, old->name, old->scope);
        if (!entity_is_record(old) || !new || new->size != old->size || !old->size)
            return false;
        FOR_EACH (field, old->members) {
            const Entity *held = type_embedded_tag(comparison, SIDE_OLD, field->type);
            if (held && held->name == pair.old->name &&
                !has_room(comparison, old, field, pair.new->size))
                return false;
        }
    }
    return true;
}

Circumstances growth_guard(Comparison *comparison, Pair pair) {
    const Entity *record = pair.old;
    if (record->kind != ENTITY_STRUCT || has_open_constructor(comparison, record))
        return 0;
    if (holders_of(comparison, record))
        return fits_its_unions(comparison, pair) ? GIVEN(ROOM_IN_UNION) : 0;
    Circumstances stated = stated_guard(comparison, record);
    if (stated)
        return stated;
    if (is_ioctl_argument(comparison, record) && !is_reached_by_pointer(comparison, record))
        return GIVEN(MAYBE_SIZE_GUARDED);
    if (is_taken_with_size(comparison, record))
        return GIVEN(MAYBE_SIZE_GUARDED);
    if (has_field_mask(comparison, pair))
        return GIVEN(FIELD_MASK);
    return !HAS(record, PRIVATE) &&
                   (is_only_handed_out(comparison, record) || is_made_and_freed(comparison, record))
               ? GIVEN(LIBRARY_ALLOCATES)
               : 0;
}

Circumstances front_growth_guard(Comparison *comparison, const Entity *record) {
    if (holders_of(comparison, record) || !is_only_handed_out(comparison, record))
        return 0;
    MemberList fields = members_of_kind(record, MEMBER_FIELD);
    if (!fields.count ||
        !type_embedded_tag(comparison, SIDE_OLD, fields.items[fields.count - 1].type))
        return 0;
    FOR_EACH (field, fields)
        if (is_integer(comparison, SIDE_OLD, field->type) &&
            is_own(comparison, record, field->name, "own-size"))
            return GIVEN(MAYBE_SIZE_GUARDED);
    return 0;
}
