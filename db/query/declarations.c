#include "db/query/declarations.h"

#include "db/lines.h"

#include <stdlib.h>

static int compare_enumerators(const void *left_slot, const void *right_slot) {
    const Entity *left = left_slot, *right = right_slot;
    long double first = left->value ? strtold(left->value, NULL) : 0;
    long double second = right->value ? strtold(right->value, NULL) : 0;
    return first != second ? ORDER_OF(first, second) : str_compare(left->name, right->name);
}

static EntityList enumerators_of(Lookup *lookup, const StoredRelease *release,
                                 const Entity *owner) {
    AUTO_VEC EntityRefs found = {0};
    lookup_enumerators(lookup, release, owner, &found);
    AUTO_VEC VEC(Entity) sorted = {0};
    FOR_EACH (entity, found)
        VEC_PUSH(&sorted, **entity);
    VEC_SORT(&sorted, compare_enumerators);
    return (EntityList){
        arena_copy(&lookup->answer->arena, sorted.items, sorted.count * sizeof(Entity)),
        sorted.count};
}

static void declare(Lookup *lookup, const StoredRelease *release, const Entity *entity,
                    Match *match) {
    Declaration declaration = {.entity = *entity};
    declaration.entity.line = lines_find(lookup->db, release->id, entity);
    if (entity->kind == ENTITY_ENUM)
        declaration.children = enumerators_of(lookup, release, entity);
    VEC_PUSH(&match->declarations, declaration);
}

void trail_declarations(Lookup *lookup, const Trail *trail, size_t index, Match *match) {
    const StoredRelease *release = trail->history->releases.items[index];
    const Entity *sighted = trail->sightings[index].entity;
    AUTO_VEC EntityRefs named = {0};
    AUTO(map_free) Map declared = {0};
    VEC_PUSH(&named, sighted);
    subject_entities(lookup, release, sighted->space, &trail->subject, &named);
    FOR_EACH (start, named)
        for (const Entity *entity = *start; entity && map_add(&declared, entity);
             entity = lookup_target(lookup, release, entity))
            declare(lookup, release, entity, match);
}
