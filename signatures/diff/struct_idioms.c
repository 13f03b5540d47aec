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

bool is_reserved_field(const Member *field) {
    return name_has_word(field->name, "reserved rsvd rsv resv unused pad padding spare filler") &&
           !name_has_word(field->name,
                          "mem memory bytes size count mode value shared left right top "
                          "bottom token id w h d x y z a b width height");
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

static bool is_integer(const Comparison *comparison, const Member *field) {
    return field->type &&
           snapshot_resolve_type(comparison->old, comparison->space, field->type)->kind ==
               TYPE_BUILTIN;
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
            (name_has_word(field->name,
                           "data buf buffer bytes ptr items elements payload values") ||
             (field->type->kind == TYPE_ARRAY && !field->type->length)))
            return true;
    return false;
}

bool states_version(const Entity *record) {
    MemberList fields = members_of_kind(record, MEMBER_FIELD);
    for (size_t i = 0; i < fields.count && i < 3; i++)
        if (name_has_word(fields.items[i].name, "version ver"))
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

static Circumstances stated_guard(Comparison *comparison, const Entity *record) {
    MemberList fields = members_of_kind(record, MEMBER_FIELD);
    if (!fields.count || !is_integer(comparison, fields.items))
        return 0;
    Str first = fields.items[0].name, second = fields.count > 1 ? fields.items[1].name : "";
    bool versioned = name_has_word(first, "version ver") && !name_has_word(first, "major minor");
    bool sized = name_has_word(first, "size sizeof sz cb");
    if (versioned || (name_has_word(first, "magic") && name_has_word(second, "size version")) ||
        (sized && name_has_word(first, "struct structure cb sizeof self this")))
        return GIVEN(SIZE_GUARDED);
    if (!word_in(first, "size sz Size _size"))
        return 0;
    if (name_has_word(second, "version magic") || has_sizing_macro(comparison, record))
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
