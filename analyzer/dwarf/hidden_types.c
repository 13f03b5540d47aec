#include "analyzer/dwarf/hidden_types.h"

#include "signatures/model/cxx/names.h"
#include "signatures/model/source_name.h"

#include <string.h>

/* Ordered: each value implies the ones before it. */
typedef enum Reach { REACH_NONE, REACH_BY_POINTER, REACH_BY_VALUE } Reach;

typedef struct Walk {
    const Snapshot *snapshot;
    Map reach; /* entity -> Reach */
    VEC(const Entity *) pending;
} Walk;

static bool is_in_implementation(const Entity *tag) {
    return tag && tag->file && source_file_is_implementation(tag->file);
}

/* A template instance is hidden if one of its type arguments is. */
static bool has_hidden_argument(const Walk *walk, Str name) {
    for (const char *at = strchr(name, '<'); at && *at;) {
        at += strspn(at, "<>, *&");
        size_t length = strcspn(at, "<>, *&");
        Str word = str_find(at, length);
        if (word &&
            is_in_implementation(snapshot_find(walk->snapshot, SPACE_DEBUG, word, tag_scope())))
            return true;
        at += length;
    }
    return false;
}

/* Returns false if the entity stays hidden when reached this way. */
static bool reach_entity(Walk *walk, const Entity *entity, Reach reach) {
    if (map_number(&walk->reach, entity) >= reach)
        return true;
    if (reach == REACH_BY_POINTER && entity_is_tag(entity) && !HAS(entity, FOREIGN) &&
        (is_in_implementation(entity) || has_hidden_argument(walk, entity->name)))
        return false;
    *map_counter(&walk->reach, entity) = reach;
    VEC_PUSH(&walk->pending, entity);
    return true;
}

static void reach_type(Walk *walk, const Type *type, Reach reach) {
    for (; type->inner; type = type->inner) {
        if (type_is_indirect(type))
            reach = REACH_BY_POINTER;
        else if (type->kind == TYPE_FUNCTION)
            reach = REACH_BY_VALUE;
        FOR_EACH (parameter, type->parameters)
            reach_type(walk, *parameter, REACH_BY_VALUE);
    }
    const Entity *entity = snapshot_find_type(walk->snapshot, SPACE_DEBUG, type);
    if (entity)
        reach_entity(walk, entity, reach);
}

static void reach_contents(Walk *walk, const Entity *entity) {
    Reach reach =
        entity->kind == ENTITY_TYPEDEF ? (Reach)map_number(&walk->reach, entity) : REACH_BY_VALUE;
    if (entity->type)
        reach_type(walk, entity->type, reach);
    /* A template may well hold its argument by pointer, as std::unique_ptr does. */
    FOR_EACH (member, entity->members)
        reach_type(walk, member->type,
                   member->kind == MEMBER_TEMPLATE_PARAMETER ? REACH_BY_POINTER : reach);
}

/* An exported member makes its class reachable. Members of a hidden class stay hidden. */
static void reach_export(Walk *walk, const Entity *entity) {
    Str parent = HAS(entity, CLASS_MEMBER) ? cxx_parent(entity->name) : NULL;
    const Entity *holder =
        parent ? snapshot_find(walk->snapshot, SPACE_DEBUG, parent, tag_scope()) : NULL;
    if (holder && !reach_entity(walk, holder, REACH_BY_POINTER))
        return;
    reach_entity(walk, entity, REACH_BY_VALUE);
}

void hidden_types_mark(Snapshot *snapshot) {
    Walk walk = {.snapshot = snapshot};
    FOR_EACH (entity, snapshot->entities)
        if (entity_is_function_or_variable(entity))
            reach_export(&walk, entity);
    while (walk.pending.count)
        reach_contents(&walk, walk.pending.items[--walk.pending.count]);
    FOR_EACH (entity, snapshot->entities) {
        const Entity *whole = snapshot_enum_or_self(snapshot, entity);
        if (!map_has(&walk.reach, whole))
            flags_set(&entity->flags, FLAG_PRIVATE);
    }
    map_free(&walk.reach);
    VEC_FREE(&walk.pending);
}
