#include "signatures/diff/comparison.h"

#include "signatures/diff/cxx/passes.h"
#include "signatures/model/conditions.h"
#include "signatures/model/spell.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

static void name_change(const Comparison *comparison, Change *change, Side side,
                        const Entity *entity) {
    change->name = entity->name;
    change->owner = entity->owner;
    if (entity_is_tag(entity)) {
        change->name = name_of_tag(comparison, side, entity->name);
        change->owner = change->name == entity->name ? NULL : entity->name;
    } else if (entity->kind == ENTITY_ENUMERATOR && entity->owner) {
        change->owner = name_of_tag(comparison, side, entity->owner);
    }
    if (HAS(entity, CLASS_MEMBER) && !(entity->kind == ENTITY_ENUMERATOR && entity->owner))
        change->owner = cxx_parent(entity->name);
}

Change *comparison_record(Comparison *comparison, ChangeKind kind, Pair pair) {
    assert(pair.old || pair.new);
    const Entity *latest = pair.new ? pair.new : pair.old;
    const Entity *earliest = pair.old ? pair.old : pair.new;
    Change change = {
        .kind = kind,
        .circumstances = pair.given,
        .space = latest->space,
        /* Users can rely only on what was public in the old release. */
        .is_public = !HAS(earliest, PRIVATE),
        .before = pair.old ? spell_entity(pair.old) : NULL,
        .after = pair.new ? spell_entity(pair.new) : NULL,
        .file = latest->file,
        .line = latest->line,
    };
    name_change(comparison, &change, pair.new ? SIDE_NEW : SIDE_OLD, latest);
    if (HAS(earliest, CLASS_MEMBER))
        allow_for_access(comparison, &change, pair.old ? SIDE_OLD : SIDE_NEW, earliest);
    if (condition_of(earliest))
        comparison_add_detail(comparison, &change,
                              (Detail){DETAIL_CONDITION, .subject = condition_of(earliest)});
    VEC_PUSH(&comparison->diff->changes, change);
    return &VEC_LAST(comparison->diff->changes);
}

void comparison_add_detail(Comparison *comparison, Change *change, Detail detail) {
    size_t count = change->details.count;
    Detail *details = (Detail *)change->details.items;
    /* The capacity is `count` rounded up to a power of two. */
    if ((count & (count - 1)) == 0) {
        details = arena_alloc(&comparison->diff->arena, (count ? count * 2 : 1) * sizeof detail);
        if (count)
            memcpy(details, change->details.items, count * sizeof detail);
    }
    details[count] = detail;
    change->details = (DetailList){details, count + 1};
}

unsigned comparison_impact_since(const Comparison *comparison, size_t first) {
    unsigned impact = 0;
    for (size_t i = first; i < comparison->diff->changes.count; i++)
        impact |= change_impact(&comparison->diff->changes.items[i]);
    return impact;
}

StrList comparison_keep_names(Comparison *comparison, StrVec *names) {
    str_sort_unique(names);
    return str_vec_keep(names, &comparison->diff->arena);
}

static EntityList take_name(EntityList *rest) {
    EntityList named = {rest->items, 1};
    while (named.count < rest->count && rest->items[named.count].name == rest->items->name)
        named.count++;
    *rest = (EntityList){rest->items + named.count, rest->count - named.count};
    return named;
}

void comparison_walk(Comparison *comparison, Space space,
                     void (*visit)(Comparison *, EntityList old, EntityList new)) {
    EntityList old = comparison->old->spaces[space], new = comparison->new->spaces[space];
    while (old.count || new.count) {
        int order = !old.count   ? 1
                    : !new.count ? -1
                                 : str_compare(old.items->name, new.items->name);
        EntityList old_named = order <= 0 ? take_name(&old) : (EntityList){0};
        EntityList new_named = order >= 0 ? take_name(&new) : (EntityList){0};
        visit(comparison, old_named, new_named);
    }
}

Detail detail_of_numbers(DetailKind kind, uint64_t before, uint64_t after) {
    return (Detail){.kind = kind,
                    .before = str_format("%" PRIu64, before),
                    .after = str_format("%" PRIu64, after)};
}
