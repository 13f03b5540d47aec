#include "analyzer/dwarf/hidden_types.h"

#include "analyzer/dwarf/source_files.h"
#include "signatures/cxx/names.h"

#include <string.h>

/* A later way of being reached includes the earlier ones. */
typedef enum Reach { REACH_NONE, REACH_BY_POINTER, REACH_BY_VALUE } Reach;

typedef struct Walk {
    const Snapshot *snapshot;
    Map reach; /* of an entity */
    VEC(const Entity *) pending;
} Walk;

static bool is_in_implementation(const Entity *tag) {
    return tag && tag->file && source_file_is_implementation(tag->file);
}

/* Users cannot look into an instance of a template for a type that they cannot look into. */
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

/* Returns whether users can see it that way. */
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

/* A member leads to its class, unless that is one which users cannot see. */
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
        if (entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_VARIABLE)
            reach_export(&walk, entity);
    while (walk.pending.count)
        reach_contents(&walk, walk.pending.items[--walk.pending.count]);
    FOR_EACH (entity, snapshot->entities) {
        const Entity *whole = entity->kind == ENTITY_ENUMERATOR
                                  ? snapshot_find(snapshot, SPACE_DEBUG, entity->owner, tag_scope())
                                  : entity;
        if (!map_has(&walk.reach, whole))
            entity->flags |= FLAG(PRIVATE);
    }
    map_free(&walk.reach);
    VEC_FREE(&walk.pending);
}
