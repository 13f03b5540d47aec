/* Finds the names that users write for tags and versioned functions, and tags that were renamed. */
#include "signatures/diff/passes.h"

#include <string.h>

static int typedef_merit(const Comparison *comparison, Side side, Str name, Str tag) {
    return 2 * (name == tag) + exists_opposite(comparison, side, name, NULL);
}

static void learn_user_names(Comparison *comparison, Side side) {
    const Snapshot *release = comparison_side(comparison, side);
    Map *names = &comparison->user_names[side];
    FOR_EACH (alias, release->spaces[comparison->space]) {
        if (alias->kind != ENTITY_TYPEDEF || !alias->type || !type_is_tag(alias->type) ||
            strchr(alias->type->name, ':') || strchr(alias->name, ':'))
            continue;
        Str tag = alias->type->name, rival = map_get(names, tag);
        if (!rival || typedef_merit(comparison, side, alias->name, tag) >
                          typedef_merit(comparison, side, rival, tag))
            map_put(names, tag, alias->name);
    }
    /* In `typedef thing_v2 thing`, the unversioned name is the one to write. */
    FOR_EACH (alias, release->spaces[comparison->space]) {
        if (alias->kind != ENTITY_TYPEDEF || !alias->type || alias->type->kind != TYPE_TYPEDEF ||
            !starts_with(alias->type->name, alias->name))
            continue;
        const Type *type = snapshot_resolve_type(release, comparison->space, alias->type);
        if (type_is_tag(type) && map_get(names, type->name) == alias->type->name)
            map_put(names, type->name, alias->name);
    }
}

/* In `#define open open_v2`, users write the macro. In `#define old_name new_name` they need not.
 */
static void learn_aliases(Comparison *comparison, Side side) {
    FOR_EACH (macro, comparison_side(comparison, side)->spaces[comparison->space])
        if (macro->kind == ENTITY_MACRO && macro->target && starts_with(macro->target, macro->name))
            map_put(&comparison->aliases[side], macro->target, macro);
}

static const Type *tag_behind(const Comparison *comparison, Side side, const Type *type) {
    const Snapshot *release = comparison_side(comparison, side);
    type = snapshot_resolve_type(release, comparison->space, type);
    return type->kind == TYPE_POINTER
               ? snapshot_resolve_type(release, comparison->space, type->inner)
               : type;
}

static void pair_tags(Comparison *comparison, Str old, Str new) {
    if (old == new || exists_opposite(comparison, SIDE_OLD, old, tag_scope()) ||
        exists_opposite(comparison, SIDE_NEW, new, tag_scope()) ||
        map_has(&comparison->renamed_tags, old) || map_has(&comparison->former_tags, new))
        return;
    map_put(&comparison->renamed_tags, old, new);
    map_put(&comparison->former_tags, new, old);
}

/* The anonymous type that a field is declared with, if it is. */
static Str own_tag(const Entity *record, const Member *field) {
    return field->type && type_is_tag(field->type) &&
                   field->type->name == str_format("%s.%s", record->name, field->name)
               ? field->type->name
               : NULL;
}

static bool is_alone_with_its_tag(const Comparison *comparison, const Entity *record,
                                  const Member *field, const Entity *other) {
    return !comparison_member(comparison, other, MEMBER_FIELD, field->name) &&
           own_tag(record, field);
}

typedef struct Heir {
    Str tag;
    const struct Heir *next;
} Heir;

/* An anonymous type is named after its field, and so is renamed with it. */
static void pair_tags_of_fields(Comparison *comparison, const Entity *old) {
    Str renamed = map_get(&comparison->renamed_tags, old->name);
    const Entity *new =
        snapshot_find(comparison->new, old->space, renamed ? renamed : old->name, tag_scope());
    if (!new || old->kind != ENTITY_STRUCT || HAS(old, UNKNOWN_LAYOUT) || entity_equal(old, new))
        return;
    AUTO(map_free) Map heirs = {0}; /* by 1 + their offset */
    for (size_t i = new->members.count; i-- > 0;) {
        const Member *field = &new->members.items[i];
        if (!is_alone_with_its_tag(comparison, new, field, old))
            continue;
        MapValue *chain = map_slot(&heirs, (uintptr_t)field->offset + 1);
        chain->constant = arena_copy(&comparison->scratch,
                                     &(Heir){field->type->name, chain->constant}, sizeof(Heir));
    }
    FOR_EACH (field, old->members) {
        const MapValue *chain = map_find(&heirs, (uintptr_t)field->offset + 1);
        if (chain && is_alone_with_its_tag(comparison, old, field, new))
            for (const Heir *heir = chain->constant; heir; heir = heir->next)
                pair_tags(comparison, field->type->name, heir->tag);
    }
}

static void learn_renamed_tags(Comparison *comparison) {
    EntityList declarations = comparison->old->spaces[comparison->space];
    FOR_EACH (old, declarations) {
        if (old->kind != ENTITY_TYPEDEF || !old->type || HAS(old, FOREIGN))
            continue;
        const Entity *new = snapshot_find(comparison->new, comparison->space, old->name, NULL);
        if (!new || new->kind != ENTITY_TYPEDEF || !new->type || new->type == old->type)
            continue;
        const Type *before = tag_behind(comparison, SIDE_OLD, old->type);
        const Type *after = tag_behind(comparison, SIDE_NEW, new->type);
        if (!type_is_tag(before) || before->kind != after->kind)
            continue;
        pair_tags(comparison, before->name, after->name);
        /* Users know an opaque struct only by its handle. */
        const Entity *tag = snapshot_find_type(comparison->old, comparison->space, before);
        if (tag && HAS(tag, OPAQUE) && map_has(&comparison->former_tags, after->name))
            map_put(&comparison->user_names[SIDE_NEW], after->name, old->name);
    }
    /* The anonymous types of a struct's fields are named after it, and follow it. */
    FOR_EACH (old, declarations) {
        if (entity_is_record(old))
            pair_tags_of_fields(comparison, old);
        const char *dot = entity_is_tag(old) ? strchr(old->name, '.') : NULL;
        Str parent = dot ? str_find(old->name, (size_t)(dot - old->name)) : NULL;
        Str renamed = map_get(&comparison->renamed_tags, parent);
        if (renamed)
            pair_tags(comparison, old->name, str_format("%s%s", renamed, dot));
    }
}

void learn_names(Comparison *comparison) {
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        learn_user_names(comparison, side);
        learn_aliases(comparison, side);
    }
    learn_renamed_tags(comparison);
}
