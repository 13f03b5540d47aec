#include "signatures/model/snapshot.h"

#include "signatures/model/entity_sort.h"
#include "signatures/model/private_libraries.h"

void snapshot_free(Snapshot *snapshot) {
    VEC_FREE(&snapshot->gaps);
    VEC_FREE(&snapshot->entities);
    arena_free(&snapshot->arena);
    for (Space space = 0; space < SPACE_COUNT; space++)
        map_free(&snapshot->first_named[space]);
    *snapshot = (Snapshot){0};
}

Entity *snapshot_add(Snapshot *snapshot, const Entity *entity) {
    Entity copy = *entity;
    copy.members.items =
        arena_copy(&snapshot->arena, copy.members.items, copy.members.count * sizeof(Member));
    VEC_PUSH(&snapshot->entities, copy);
    return &VEC_LAST(snapshot->entities);
}

void snapshot_add_gap(Snapshot *snapshot, Evidence evidence, Str subject, Str reason) {
    VEC_PUSH(&snapshot->gaps, (Gap){evidence, subject, reason});
}

void snapshot_note_failure(Snapshot *snapshot, Evidence evidence, const Error *failure) {
    if (failure && error_is_temporary(failure))
        snapshot->release.unfinished |= evidence;
}

void snapshot_absorb(Snapshot *snapshot, const Snapshot *other) {
    FOR_EACH (entity, other->entities)
        snapshot_add(snapshot, entity);
    FOR_EACH (gap, other->gaps)
        VEC_PUSH(&snapshot->gaps, *gap);
    snapshot->release.evidence |= other->release.evidence;
    snapshot->release.unfinished |= other->release.unfinished;
}

void snapshot_keep_evidence(Snapshot *snapshot, unsigned evidence) {
    size_t entities = 0, gaps = 0;
    FOR_EACH (entity, snapshot->entities) {
        /* Clear the flags that were derived from the dropped evidence. But an archive's symbols
         * are mostly internal, and nothing else would say which. */
        if (!(evidence & EVIDENCE_HEADERS) && HAS(entity, UNDECLARED) && !HAS(entity, ARCHIVE))
            entity->flags = flags_without(entity->flags, FLAGS(FLAG_UNDECLARED, FLAG_PRIVATE));
        if (!(evidence & EVIDENCE_SYMBOLS))
            flags_clear(&entity->flags, FLAG_UNEXPORTED);
        if (entity_evidence(entity) & evidence)
            snapshot->entities.items[entities++] = *entity;
    }
    FOR_EACH (gap, snapshot->gaps)
        if (gap->evidence & evidence)
            snapshot->gaps.items[gaps++] = *gap;
    snapshot->entities.count = entities;
    snapshot->gaps.count = gaps;
    snapshot->release.evidence &= evidence;
    snapshot_finish(snapshot);
    if (!(evidence & EVIDENCE_HEADERS))
        snapshot_forget_companions(snapshot);
}

static int incompleteness(const Entity *entity) {
    return 8 * HAS(entity, FOREIGN) + 4 * HAS(entity, UNREADABLE) + 2 * HAS(entity, OPAQUE) +
           HAS(entity, PRIVATE);
}

static int compare_entities(const void *left_slot, const void *right_slot) {
    const Entity *left = ((const SortedEntity *)left_slot)->entity;
    const Entity *right = ((const SortedEntity *)right_slot)->entity;
    int order = entity_compare_keys(left, right);
    if (!order)
        order = incompleteness(left) - incompleteness(right);
    return order ? order : ORDER_OF(left, right);
}

static bool is_sorted(const Snapshot *snapshot) {
    for (size_t i = 1; i < snapshot->entities.count; i++)
        if (entity_compare_keys(&snapshot->entities.items[i - 1], &snapshot->entities.items[i]) >=
            0)
            return false;
    return true;
}

/* Moves each entity to its place, cycle by cycle, since a second array would double their memory.
 */
static void permute(Entity *entities, SortedEntity *order, size_t count) {
    for (size_t start = 0; start < count; start++) {
        if (order[start].entity == &entities[start])
            continue;
        Entity first = entities[start];
        for (size_t place = start, from = 0; order[place].entity != &entities[place];
             place = from) {
            from = (size_t)(order[place].entity - entities);
            entities[place] = from == start ? first : entities[from];
            order[place].entity = &entities[place];
        }
    }
}

static void sort_entities(Snapshot *snapshot) {
    Entity *entities = snapshot->entities.items;
    size_t count = snapshot->entities.count, kept = 0;
    AUTO_FREE SortedEntity *order = memory_resize(NULL, count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (SortedEntity){.entity = &entities[i]};
    entities_sort(order, count, compare_entities);
    permute(entities, order, count);
    for (size_t i = 0; i < count; i++) {
        const Entity *last = kept ? &entities[kept - 1] : NULL, *next = &entities[i];
        if (last && last->name == next->name && entity_compare_keys(last, next) == 0)
            continue;
        if (kept++ != i)
            entities[kept - 1] = *next;
    }
    snapshot->entities.items = memory_resize(entities, kept, sizeof *entities);
    snapshot->entities.count = snapshot->entities.capacity = kept;
}

static int compare_gaps(const void *left_slot, const void *right_slot) {
    const Gap *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->evidence, right->evidence);
    if (!order)
        order = str_compare(left->subject, right->subject);
    return order ? order : str_compare(left->reason, right->reason);
}

static void sort_gaps(GapVec *gaps) {
    VEC_SORT(gaps, compare_gaps);
    size_t kept = 0;
    FOR_EACH (gap, *gaps)
        if (!kept || compare_gaps(&gaps->items[kept - 1], gap) != 0)
            gaps->items[kept++] = *gap;
    gaps->count = kept;
}

static void index_names(EntityList entities, Map *first_named) {
    enum { AHEAD = 8 };
    size_t names = 0;
    FOR_EACH (entity, entities)
        names += entity == entities.items || entity[-1].name != entity->name;
    map_reserve(first_named, names);
    for (size_t i = 0; i < entities.count; i++) {
        const Entity *entity = &entities.items[i];
        if (i + AHEAD < entities.count)
            map_prefetch(first_named, entity[AHEAD].name);
        if (!i || entity[-1].name != entity->name)
            map_put(first_named, entity->name, entity);
    }
}

void snapshot_finish(Snapshot *snapshot) {
    if (!is_sorted(snapshot))
        sort_entities(snapshot);
    sort_gaps(&snapshot->gaps);
    for (Space space = 0; space < SPACE_COUNT; space++) {
        map_free(&snapshot->first_named[space]);
        snapshot->spaces[space] = (EntityList){0};
    }
    FOR_EACH (entity, snapshot->entities) {
        EntityList *space = &snapshot->spaces[entity->space];
        if (!space->count++)
            space->items = entity;
    }
    for (Space space = 0; space < SPACE_COUNT; space++)
        index_names(snapshot->spaces[space], &snapshot->first_named[space]);
}

/* Finds the end by exponential search, since a name may have thousands of overloads. */
EntityList snapshot_named(const Snapshot *snapshot, Space space, Str name) {
    const Entity *first = map_get(&snapshot->first_named[space], name);
    if (!first)
        return (EntityList){0};
    EntityList all = snapshot->spaces[space];
    size_t room = all.count - (size_t)(first - all.items), count = 1;
    while (2 * count <= room && first[2 * count - 1].name == name)
        count *= 2;
    for (size_t stride = count / 2; stride; stride /= 2)
        if (count + stride <= room && first[count + stride - 1].name == name)
            count += stride;
    return (EntityList){first, count};
}

const Entity *snapshot_find(const Snapshot *snapshot, Space space, Str name, Str scope) {
    const Entity *first = map_get(&snapshot->first_named[space], name);
    if (!first || first->scope == scope)
        return first;
    EntityList named = snapshot_named(snapshot, space, name);
    for (size_t low = 1, high = named.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (first[middle].scope == scope)
            return &first[middle];
        if (str_compare(first[middle].scope, scope) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const Entity *snapshot_find_type(const Snapshot *snapshot, Space space, const Type *type) {
    if (type_is_tag(type))
        return snapshot_find(snapshot, space, type->name, tag_scope());
    if (type->kind != TYPE_TYPEDEF)
        return NULL;
    const Entity *entity = snapshot_find(snapshot, space, type->name, NULL);
    return entity && entity->kind == ENTITY_TYPEDEF ? entity : NULL;
}

const Entity *snapshot_enum_or_self(const Snapshot *snapshot, const Entity *entity) {
    return entity->kind == ENTITY_ENUMERATOR
               ? snapshot_find(snapshot, entity->space, entity->owner, tag_scope())
               : entity;
}

const Type *snapshot_resolve_type(const Snapshot *snapshot, Space space, const Type *type) {
    enum { LONGEST_CHAIN = 64 }; /* only a damaged snapshot has a loop */
    type = type_unqualified(type);
    for (int step = 0; step < LONGEST_CHAIN && type->kind == TYPE_TYPEDEF; step++) {
        const Entity *alias = snapshot_find_type(snapshot, space, type);
        if (!alias || !alias->type)
            break;
        type = type_unqualified(alias->type);
    }
    return type;
}
