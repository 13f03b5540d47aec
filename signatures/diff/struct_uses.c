/* Finds how the old release passes each struct: who holds it by value, and which way pointers to it
 * go. That tells who allocates it. */
#include "signatures/diff/cxx/passes.h"
#include "signatures/diff/name_words.h"

#include <string.h>

/* Structs go by name, since what a condition declares otherwise is compared as a copy. */
struct StructUses {
    Map holders;         /* a struct -> what embeds it or passes it by value, as an EntityChain */
    Map pointer_uses;    /* a struct -> its Direction bits */
    Map handlings;       /* a struct -> its Handling bits */
    Map sized_by_macros; /* the operands of `sizeof` in macro bodies */
    Map sent_by_ioctl;   /* the types in macros such as `_IOWR('x', 1, struct args)` */
};

typedef enum Direction { TO_PROGRAM = 1, TO_LIBRARY = 2 } Direction;

typedef enum Handling {
    MADE = 1,
    FREED = 2,
    SET_UP_IN_PLACE = 4,
    SET_UP_WITH_SIZE = 8,
    TAKEN_ALONE = 16,
    TAKEN_WITH_SIZE = 32,
} Handling;

static void note_held(Comparison *comparison, const Entity *holder, const Type *type) {
    const Entity *tag = type_embedded_tag(comparison, SIDE_OLD, type);
    EntityChain link = {holder, tag ? holders_of(comparison, tag) : NULL};
    if (tag && !(link.next && link.next->entity == holder))
        map_put(&comparison->struct_uses->holders, tag->name,
                arena_copy(&comparison->scratch, &link, sizeof link));
}

/* A callback that passes the struct by value is its own holder: no union gives it room. */
static void note_held_by_callback(Comparison *comparison, const Type *type) {
    static const Entity callback = {.kind = ENTITY_FUNCTION};
    for (; type; type = type->inner) {
        if (type->kind == TYPE_FUNCTION)
            note_held(comparison, &callback, type->inner);
        FOR_EACH (parameter, type->parameters)
            note_held(comparison, &callback, *parameter);
    }
}

static void find_holders(Comparison *comparison) {
    FOR_EACH (entity, comparison->old->spaces[comparison->space]) {
        if (HAS(entity, PRIVATE) || HAS(entity, INLINE) || HAS(entity, BEHIND_HANDLE))
            continue;
        if (entity->kind != ENTITY_TYPEDEF)
            note_held(comparison, entity, entity->type);
        note_held_by_callback(comparison, entity->type);
        FOR_EACH (member, entity->members) {
            note_held(comparison, entity, member->type);
            note_held_by_callback(comparison, member->type);
        }
    }
}

const EntityChain *holders_of(const Comparison *comparison, const Entity *record) {
    return map_get(&comparison->struct_uses->holders, record->name);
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

static bool is_spelled_in(const Comparison *comparison, const Map *types, const Entity *record) {
    Str user_name = typedef_of_tag(comparison, SIDE_OLD, record->name);
    return map_has(types, user_name ? user_name : record->name) ||
           map_has(types, str_format("struct %s", record->name));
}

bool has_sizing_macro(Comparison *comparison, const Entity *record) {
    Map *sized = &comparison->struct_uses->sized_by_macros;
    if (map_needs_filling(sized))
        find_sizing_macros(comparison);
    return is_spelled_in(comparison, sized, record);
}

bool is_ioctl_argument(Comparison *comparison, const Entity *record) {
    Map *sent = &comparison->struct_uses->sent_by_ioctl;
    if (map_needs_filling(sent))
        FOR_EACH (macro, comparison->old->spaces[SPACE_SOURCE]) {
            const char *body = macro->kind == ENTITY_MACRO && macro->value ? macro->value : "";
            const char *last = strrchr(body, ',');
            if (!last)
                continue;
            Str callee = str_before(body, "(");
            if (ends_with(callee, "_IOR") || ends_with(callee, "_IOW") ||
                ends_with(callee, "_IOWR"))
                map_add(sent, str_before(last + strspn(last, ", "), ")"));
        }
    return is_spelled_in(comparison, sent, record);
}

static const Type *pointee_of(const Comparison *comparison, const Type *type) {
    type = type ? snapshot_resolve_type(comparison->old, comparison->space, type) : NULL;
    return type && type_is_indirect(type) && type->inner
               ? snapshot_resolve_type(comparison->old, comparison->space, type->inner)
               : NULL;
}

static const Type *callback_of(const Comparison *comparison, const Type *type) {
    const Type *pointee = pointee_of(comparison, type);
    return pointee && pointee->kind == TYPE_FUNCTION ? pointee : NULL;
}

static const Entity *record_behind(const Comparison *comparison, const Type *type) {
    const Type *pointee = pointee_of(comparison, type);
    return pointee ? type_embedded_tag(comparison, SIDE_OLD, pointee) : NULL;
}

static bool is_function_table(const Comparison *comparison, const Entity *record) {
    MemberList fields = members_of_kind(record, MEMBER_FIELD);
    size_t functions = 0;
    FOR_EACH (field, fields)
        functions += callback_of(comparison, field->type) != NULL;
    return functions && 2 * functions >= fields.count;
}

static size_t known_directions(const Comparison *comparison, const Entity *record) {
    return map_number(&comparison->struct_uses->pointer_uses, record->name);
}

static void note_direction(Comparison *comparison, const Entity *record, Direction direction) {
    if (record)
        *map_counter(&comparison->struct_uses->pointer_uses, record->name) |= direction;
}

static const Entity *table_behind(const Comparison *comparison, const Type *type) {
    const Entity *record = record_behind(comparison, type);
    return record && is_function_table(comparison, record) ? record : NULL;
}

/* Arguments go to the side that implements the callback. Of what the library passes so, only a
 * table of functions is sure to be neither an array nor a buffer that the program lent it. */
static void note_callback(Comparison *comparison, const Type *type, Direction direction) {
    const Type *callback = callback_of(comparison, type);
    if (!callback)
        return;
    FOR_EACH (parameter, callback->parameters)
        note_direction(comparison, table_behind(comparison, *parameter), direction);
    if (direction == TO_PROGRAM)
        note_direction(comparison, record_behind(comparison, callback->inner), TO_LIBRARY);
}

static void note_function(Comparison *comparison, const Entity *function) {
    /* A plugin defines what the library declares and does not export. */
    bool is_from_plugin = HAS(function, UNEXPORTED) && table_behind(comparison, function->type);
    note_direction(comparison, record_behind(comparison, function->type),
                   is_from_plugin ? TO_LIBRARY : TO_PROGRAM);
    note_callback(comparison, function->type, TO_LIBRARY);
    FOR_EACH (parameter, function->members) {
        note_callback(comparison, parameter->type, TO_PROGRAM);
        /* An inline wrapper takes a table to call through it. */
        if (!HAS(function, INLINE) || !table_behind(comparison, parameter->type))
            note_direction(comparison, record_behind(comparison, parameter->type), TO_LIBRARY);
    }
}

/* A function in a table of the library's may hand out a further table. */
static void follow_tables(Comparison *comparison, const Entity *table) {
    FOR_EACH (field, table->members) {
        const Type *callback = callback_of(comparison, field->type);
        const Entity *result = callback ? table_behind(comparison, callback->inner) : NULL;
        if (!result || (known_directions(comparison, result) & TO_PROGRAM))
            continue;
        note_direction(comparison, result, TO_PROGRAM);
        follow_tables(comparison, result);
    }
}

/* The library implements the functions in what it hands out, and programs those in the rest. A C++
 * class that only wraps a table keeps it from the library. */
static void note_fields(Comparison *comparison, const Entity *record) {
    size_t directions = known_directions(comparison, record);
    bool is_wrapper = !directions && has_open_constructor(comparison, record);
    FOR_EACH (field, record->members) {
        note_callback(comparison, field->type, directions & TO_PROGRAM ? TO_LIBRARY : TO_PROGRAM);
        if (!is_wrapper || !table_behind(comparison, field->type))
            note_direction(comparison, record_behind(comparison, field->type), TO_LIBRARY);
    }
}

static void find_directions(Comparison *comparison) {
    EntityList all = comparison->old->spaces[comparison->space];
    FOR_EACH (entity, all) {
        if (entity->kind == ENTITY_FUNCTION)
            note_function(comparison, entity);
        else if (entity->kind == ENTITY_TYPEDEF)
            note_callback(comparison, entity->type, TO_PROGRAM);
    }
    FOR_EACH (entity, all)
        if (entity_is_record(entity) && known_directions(comparison, entity) == TO_PROGRAM)
            follow_tables(comparison, entity);
    FOR_EACH (entity, all)
        if (entity_is_record(entity))
            note_fields(comparison, entity);
}

static void note_handling(Comparison *comparison, const Entity *record, Handling sign) {
    if (record)
        *map_counter(&comparison->struct_uses->handlings, record->name) |= sign;
}

/* `attr, attr_size` and `attr, inlen`, but not `items, items_len` or `buffer, size`. */
static bool is_size_of(const Member *size, const Member *pointer) {
    if (!size->name || !pointer->name || ends_with(pointer->name, "s") ||
        name_says(pointer->name, "buffer"))
        return false;
    return word_in(size->name, "inlen outlen usize") ||
           (name_says(size->name, "own-size own-length") &&
            !name_says_only(size->name, "own-size own-length guard-form", NULL) &&
            name_says_only(size->name, "own-size own-length itself", pointer->name));
}

static void note_handlings(Comparison *comparison, const Entity *function) {
    const Entity *made = record_behind(comparison, function->type);
    note_handling(comparison, made, MADE);
    MemberList parameters = members_of_kind(function, MEMBER_PARAMETER);
    FOR_EACH (parameter, parameters) {
        const Entity *record = record_behind(comparison, parameter->type);
        const Entity *indirect = record_behind(comparison, pointee_of(comparison, parameter->type));
        bool is_last = parameter == &parameters.items[parameters.count - 1];
        if (name_says(function->name, "destructor") && is_last)
            note_handling(comparison, record ? record : indirect, FREED);
        else
            note_handling(comparison, indirect, MADE);
        note_handling(comparison, record,
                      !is_last && is_size_of(parameter + 1, parameter) ? TAKEN_WITH_SIZE
                                                                       : TAKEN_ALONE);
        if (name_says(function->name, "initializer") && parameter == parameters.items)
            note_handling(comparison, record,
                          parameters.count > 1 && name_says(parameter[1].name, "own-size")
                              ? SET_UP_WITH_SIZE
                              : SET_UP_IN_PLACE);
    }
}

static size_t handling_of(Comparison *comparison, const Entity *record) {
    if (map_needs_filling(&comparison->struct_uses->handlings))
        FOR_EACH (entity, comparison->old->spaces[comparison->space])
            if (entity->kind == ENTITY_FUNCTION && has_symbol(entity) && !HAS(entity, PRIVATE))
                note_handlings(comparison, entity);
    return map_number(&comparison->struct_uses->handlings, record->name);
}

bool is_made_and_freed(Comparison *comparison, const Entity *record) {
    return (handling_of(comparison, record) & ~(size_t)(TAKEN_ALONE | TAKEN_WITH_SIZE)) ==
           (MADE | FREED);
}

bool is_taken_with_size(Comparison *comparison, const Entity *record) {
    return (handling_of(comparison, record) & (TAKEN_ALONE | TAKEN_WITH_SIZE)) == TAKEN_WITH_SIZE;
}

bool is_set_up_with_size(Comparison *comparison, const Entity *record) {
    return !holders_of(comparison, record) &&
           (handling_of(comparison, record) & (SET_UP_IN_PLACE | SET_UP_WITH_SIZE)) ==
               SET_UP_WITH_SIZE;
}

static size_t directions_of(Comparison *comparison, const Entity *record) {
    if (map_needs_filling(&comparison->struct_uses->pointer_uses))
        find_directions(comparison);
    return known_directions(comparison, record);
}

bool is_only_handed_out(Comparison *comparison, const Entity *record) {
    return directions_of(comparison, record) == TO_PROGRAM;
}

bool is_reached_by_pointer(Comparison *comparison, const Entity *record) {
    return directions_of(comparison, record) != 0;
}

void struct_uses_open(Comparison *comparison) {
    comparison->struct_uses = memory_zeroed(1, sizeof *comparison->struct_uses);
    find_holders(comparison);
}

void struct_uses_close(Comparison *comparison) {
    map_free(&comparison->struct_uses->holders);
    map_free(&comparison->struct_uses->pointer_uses);
    map_free(&comparison->struct_uses->sized_by_macros);
    map_free(&comparison->struct_uses->sent_by_ioctl);
    map_free(&comparison->struct_uses->handlings);
    memory_release(&comparison->struct_uses);
}
