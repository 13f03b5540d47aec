/* Recognises idioms that let a struct change safely: reserved fields, a leading size or version
 * field, and allocation by the library. */
#include "signatures/diff/cxx/passes.h"
#include "signatures/diff/name_words.h"

#include <string.h>

struct StructUses {
    /* These describe the old release. */
    Map held_by_value;   /* structs that programs embed or pass by value */
    Map pointer_uses;    /* a struct -> POINTER_RETURNED and POINTER_TAKEN */
    Map sized_by_macros; /* the operands of `sizeof` in macro bodies */
};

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

static void note_held(Comparison *comparison, const Type *type) {
    const Entity *tag = type_embedded_tag(comparison, SIDE_OLD, type);
    if (tag)
        map_add(&comparison->struct_uses->held_by_value, tag);
}

static void note_held_by_callback(Comparison *comparison, const Type *type) {
    for (; type; type = type->inner) {
        if (type->kind == TYPE_FUNCTION)
            note_held(comparison, type->inner);
        FOR_EACH (parameter, type->parameters)
            note_held(comparison, *parameter);
    }
}

static void find_structs_held_by_value(Comparison *comparison) {
    FOR_EACH (entity, comparison->old->spaces[comparison->space]) {
        if (HAS(entity, PRIVATE) || HAS(entity, INLINE) || HAS(entity, BEHIND_HANDLE))
            continue;
        if (entity->kind != ENTITY_TYPEDEF)
            note_held(comparison, entity->type);
        note_held_by_callback(comparison, entity->type);
        FOR_EACH (member, entity->members) {
            note_held(comparison, member->type);
            note_held_by_callback(comparison, member->type);
        }
    }
}

bool is_held_by_value(const Comparison *comparison, const Entity *record) {
    return map_has(&comparison->struct_uses->held_by_value, record);
}

static void find_sizing_macros(Comparison *comparison) {
    FOR_EACH (macro, comparison->old->spaces[SPACE_SOURCE]) {
        const char *at = macro->kind == ENTITY_MACRO ? macro->value : NULL;
        while (at && (at = strstr(at, "sizeof("))) {
            at += strlen("sizeof(");
            map_add(&comparison->struct_uses->sized_by_macros, str_before(at, ")"));
        }
    }
}

/* Whether a macro, such as an initializer, takes the size of the struct. */
static bool has_sizing_macro(Comparison *comparison, const Entity *record) {
    Map *sized = &comparison->struct_uses->sized_by_macros;
    if (map_needs_filling(sized))
        find_sizing_macros(comparison);
    Str user_name = typedef_of_tag(comparison, SIDE_OLD, record->name);
    return map_has(sized, user_name ? user_name : record->name) ||
           map_has(sized, str_format("struct %s", record->name));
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

enum { POINTER_RETURNED = 1, POINTER_TAKEN = 2 };

static void note_pointer(Comparison *comparison, const Type *type, size_t use) {
    type = type ? snapshot_resolve_type(comparison->old, comparison->space, type) : NULL;
    const Entity *record = type && type_is_indirect(type)
                               ? type_embedded_tag(comparison, SIDE_OLD, type->inner)
                               : NULL;
    if (record)
        *map_counter(&comparison->struct_uses->pointer_uses, record) |= use;
}

/* Whether functions return pointers to the struct, and nothing takes or holds one. */
static bool is_only_handed_out(Comparison *comparison, const Entity *record) {
    if (map_needs_filling(&comparison->struct_uses->pointer_uses)) {
        FOR_EACH (entity, comparison->old->spaces[comparison->space]) {
            if (entity->kind == ENTITY_FUNCTION)
                note_pointer(comparison, entity->type, POINTER_RETURNED);
            FOR_EACH (member, entity->members)
                note_pointer(comparison, member->type, POINTER_TAKEN);
        }
    }
    return map_number(&comparison->struct_uses->pointer_uses, record) == POINTER_RETURNED;
}

/* Whether the field holds the struct's own size or version, and not that of a driver or a buffer.
 */
static bool is_own(const Comparison *comparison, const Entity *record, Str field, const char *row) {
    return name_says(field, row) && name_says_only(field, str_format("%s itself guard-form", row),
                                                   name_of_tag(comparison, SIDE_OLD, record->name));
}

static Circumstances stated_guard(Comparison *comparison, const Entity *record) {
    MemberList fields = members_of_kind(record, MEMBER_FIELD);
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
        return 0;
    if (name_says(second, "own-version magic"))
        return GIVEN(SIZE_GUARDED);
    return holds_buffer(fields) ? 0 : GIVEN(MAYBE_SIZE_GUARDED);
}

Circumstances size_guard(Comparison *comparison, const Entity *record) {
    if (record->kind != ENTITY_STRUCT || is_held_by_value(comparison, record) ||
        has_open_constructor(comparison, record))
        return 0;
    Circumstances stated = stated_guard(comparison, record);
    if (stated)
        return stated;
    return !HAS(record, PRIVATE) && is_only_handed_out(comparison, record)
               ? GIVEN(LIBRARY_ALLOCATES)
               : 0;
}

void guards_open(Comparison *comparison) {
    comparison->struct_uses = memory_zeroed(1, sizeof *comparison->struct_uses);
    find_structs_held_by_value(comparison);
}

void guards_close(Comparison *comparison) {
    map_free(&comparison->struct_uses->held_by_value);
    map_free(&comparison->struct_uses->pointer_uses);
    map_free(&comparison->struct_uses->sized_by_macros);
    memory_release(&comparison->struct_uses);
}
