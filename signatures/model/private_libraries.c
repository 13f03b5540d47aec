#include "signatures/model/private_libraries.h"

#include "signatures/model/cxx/names.h"
#include "signatures/model/library_name.h"

typedef struct Reach {
    const Snapshot *snapshot;
    Map reached;
    EntityRefs pending;
} Reach;

static void hide(Entity *entity) {
    if (!HAS(entity, PRIVATE))
        flags_add(&entity->flags, FLAGS(FLAG_PRIVATE, FLAG_OF_PRIVATE_LIBRARY));
}

static void visit(Reach *reach, const Entity *entity) {
    if (entity && map_add(&reach->reached, entity))
        VEC_PUSH(&reach->pending, entity);
}

static void visit_type(Reach *reach, const Type *type) {
    for (; type; type = type->inner) {
        FOR_EACH (parameter, type->parameters)
            visit_type(reach, *parameter);
        if (!type->inner)
            visit(reach, snapshot_find_type(reach->snapshot, SPACE_DEBUG, type));
    }
}

static const Entity *declaration_of(const Snapshot *snapshot, const Entity *entity) {
    return snapshot_find(snapshot, SPACE_SOURCE, cxx_without_arguments(entity->name),
                         entity->scope);
}

/* Headers say which types a declared function shows to users, so only the others are followed. */
static void reach_from_public_exports(Reach *reach) {
    const Snapshot *snapshot = reach->snapshot;
    FOR_EACH (entity, snapshot->spaces[SPACE_DEBUG])
        if (entity_is_function_or_variable(entity) && !HAS(entity, PRIVATE) &&
            !snapshot_named(snapshot, SPACE_SOURCE, cxx_without_arguments(entity->name)).count)
            visit(reach, entity);
    while (reach->pending.count) {
        const Entity *entity = reach->pending.items[--reach->pending.count];
        if (HAS(entity, CLASS_MEMBER))
            visit(reach,
                  snapshot_find(snapshot, SPACE_DEBUG, cxx_parent(entity->name), tag_scope()));
        visit_type(reach, entity->type);
        FOR_EACH (member, entity->members)
            visit_type(reach, member->type);
    }
}

static void hide_unreached_types(Snapshot *snapshot) {
    Reach reach = {.snapshot = snapshot};
    reach_from_public_exports(&reach);
    FOR_EACH (entity, snapshot->entities) {
        if (entity->space != SPACE_DEBUG || entity_is_function_or_variable(entity) ||
            HAS(entity, FOREIGN))
            continue;
        const Entity *type = snapshot_enum_or_self(snapshot, entity);
        if (!map_has(&reach.reached, type) && !declaration_of(snapshot, entity))
            hide(entity);
    }
    map_free(&reach.reached);
    VEC_FREE(&reach.pending);
}

/* Debug info has one entry for a name that several libraries export. */
static bool has_public_export(const Snapshot *snapshot, const Entity *entity) {
    EntityList symbols = snapshot_named(snapshot, SPACE_SYMBOL, entity_symbol(entity));
    FOR_EACH (symbol, symbols)
        if (!HAS(symbol, PRIVATE) && !HAS(symbol, ARCHIVE))
            return true;
    return false;
}

void snapshot_set_private_libraries(Snapshot *snapshot, const Map *hidden) {
    FOR_EACH (entity, snapshot->entities) {
        if (HAS(entity, OF_PRIVATE_LIBRARY))
            entity->flags =
                flags_without(entity->flags, FLAGS(FLAG_PRIVATE, FLAG_OF_PRIVATE_LIBRARY));
        bool is_export = entity->space == SPACE_SYMBOL || entity->space == SPACE_KERNEL;
        if ((is_export && map_has(hidden, entity->owner)) ||
            (entity->space == SPACE_LIBRARY && map_has(hidden, entity->name)))
            hide(entity);
    }
    bool hides_debug_info = false;
    FOR_EACH (entity, snapshot->entities) {
        if (entity->space != SPACE_DEBUG || !entity_is_function_or_variable(entity) ||
            !map_has(hidden, entity->owner))
            continue;
        hides_debug_info = true;
        if (!has_public_export(snapshot, entity))
            hide(entity);
    }
    if (hides_debug_info)
        hide_unreached_types(snapshot);
}

void snapshot_forget_companions(Snapshot *snapshot) {
    AUTO(map_free) Map bundled = {0};
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        if (HAS(library, OF_PRIVATE_LIBRARY) && library->file && library_is_bundled(library->file))
            map_add(&bundled, library->name);
    snapshot_set_private_libraries(snapshot, &bundled);
}
