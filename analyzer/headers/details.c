#include "analyzer/headers/details.h"

#include "signatures/model/cxx/names.h"

#include <string.h>

static void expose_parts(Snapshot *declarations, const Entity *holder, Map *exposed);

static void expose(Snapshot *declarations, const Type *type, Map *exposed) {
    while (type && (type->kind == TYPE_QUALIFIED || type->kind == TYPE_ARRAY))
        type = type->inner;
    if (!type || !type->name || type->inner)
        return;
    const Entity *entity = snapshot_find_type(declarations, SPACE_SOURCE, type);
    /* An instance is exposed through its template. */
    if (strchr(type->name, '<') && (!entity || HAS(entity, FOREIGN)))
        entity = snapshot_find(declarations, SPACE_SOURCE, cxx_without_arguments(type->name),
                               tag_scope());
    if (entity && HAS(entity, PRIVATE) && map_add(exposed, entity->name))
        expose_parts(declarations, entity, exposed);
}

static void expose_parts(Snapshot *declarations, const Entity *holder, Map *exposed) {
    if (holder->kind == ENTITY_TYPEDEF)
        expose(declarations, holder->type, exposed);
    FOR_EACH (member, holder->members)
        if (member->kind == MEMBER_BASE || member->kind == MEMBER_FIELD)
            expose(declarations, member->type, exposed);
}

void publish_exposed_details(Snapshot *declarations) {
    AUTO(map_free) Map exposed = {0};
    FOR_EACH (entity, declarations->entities)
        if (!HAS(entity, PRIVATE) && !HAS(entity, FOREIGN) && !HAS(entity, ACCESS_PRIVATE))
            expose_parts(declarations, entity, &exposed);
    FOR_EACH (entity, declarations->entities) {
        if (!exposed.count || !HAS(entity, PRIVATE))
            continue;
        Str holder = entity->kind == ENTITY_ENUMERATOR ? entity->owner
                     : HAS(entity, CLASS_MEMBER)       ? cxx_parent(entity->name)
                                                       : NULL;
        if (map_has(&exposed, entity->name) || map_has(&exposed, holder))
            flags_clear(&entity->flags, FLAG_PRIVATE);
    }
}
