/* Finds the names that users write for tags and versioned functions, and tags that were renamed. */
#include "signatures/diff/passes.h"

#include <string.h>

struct UserNames {
    /* Each array is indexed by side. */
    Map typedefs[2];   /* a tag -> the typedef that users write */
    Map macros[2];     /* a declaration -> the macro that users write */
    Map other_tags[2]; /* a renamed tag -> its name on the other side */
};

static int typedef_merit(const Comparison *comparison, Side side, Str name, Str tag) {
    return 2 * (name == tag) + exists_opposite(comparison, side, name, NULL);
}

static void learn_user_names(Comparison *comparison, Side side) {
    const Snapshot *release = comparison_side(comparison, side);
    Map *names = &comparison->user_names->typedefs[side];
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

/* Records versioning macros such as `#define open open_v2`, but not `#define old_name new_name`. */
static void learn_aliases(Comparison *comparison, Side side) {
    FOR_EACH (macro, comparison_side(comparison, side)->spaces[comparison->space])
        if (macro->kind == ENTITY_MACRO && macro->target && starts_with(macro->target, macro->name))
            map_put(&comparison->user_names->macros[side], macro->target, macro);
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
        map_has(&comparison->user_names->other_tags[SIDE_OLD], old) ||
        map_has(&comparison->user_names->other_tags[SIDE_NEW], new))
        return;
    map_put(&comparison->user_names->other_tags[SIDE_OLD], old, new);
    map_put(&comparison->user_names->other_tags[SIDE_NEW], new, old);
}

/* The tag of the anonymous type that the field declares, or NULL. */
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

typedef struct TagChain {
    Str tag;
    const struct TagChain *next;
} TagChain;

/* An anonymous type is named after its field, so renaming the field renames the type. */
static void pair_tags_of_fields(Comparison *comparison, const Entity *old) {
    Str renamed = map_get(&comparison->user_names->other_tags[SIDE_OLD], old->name);
    const Entity *new =
        snapshot_find(comparison->new, old->space, renamed ? renamed : old->name, tag_scope());
    if (!new || old->kind != ENTITY_STRUCT || HAS(old, UNKNOWN_LAYOUT) || entity_equal(old, new))
        return;
    /* 1 + offset -> the anonymous tags of the new fields there */
    AUTO(map_free) Map successors = {0};
    for (size_t i = new->members.count; i-- > 0;) {
        const Member *field = &new->members.items[i];
        if (!is_alone_with_its_tag(comparison, new, field, old))
            continue;
        MapValue *chain = map_slot(&successors, (uintptr_t)field->offset + 1);
        chain->constant =
            arena_copy(&comparison->scratch, &(TagChain){field->type->name, chain->constant},
                       sizeof(TagChain));
    }
    FOR_EACH (field, old->members) {
        const MapValue *chain = map_find(&successors, (uintptr_t)field->offset + 1);
        if (chain && is_alone_with_its_tag(comparison, old, field, new))
            for (const TagChain *successor = chain->constant; successor;
                 successor = successor->next)
                pair_tags(comparison, field->type->name, successor->tag);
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
        if (tag && HAS(tag, OPAQUE) &&
            map_has(&comparison->user_names->other_tags[SIDE_NEW], after->name))
            map_put(&comparison->user_names->typedefs[SIDE_NEW], after->name, old->name);
    }
    /* Renaming a struct also renames the anonymous types of its fields. */
    FOR_EACH (old, declarations) {
        if (entity_is_record(old))
            pair_tags_of_fields(comparison, old);
        const char *dot = entity_is_tag(old) ? strchr(old->name, '.') : NULL;
        Str parent = dot ? str_find(old->name, (size_t)(dot - old->name)) : NULL;
        Str renamed = map_get(&comparison->user_names->other_tags[SIDE_OLD], parent);
        if (renamed)
            pair_tags(comparison, old->name, str_format("%s%s", renamed, dot));
    }
}

Str typedef_of_tag(const Comparison *comparison, Side side, Str tag) {
    return map_get(&comparison->user_names->typedefs[side], tag);
}

Str name_of_tag(const Comparison *comparison, Side side, Str tag) {
    Str name = typedef_of_tag(comparison, side, tag);
    const char *dot = name ? NULL : strchr(tag, '.');
    if (dot) {
        Str parent = str_intern_n(tag, (size_t)(dot - tag));
        return str_format("%s%s", name_of_tag(comparison, side, parent), dot);
    }
    return name ? name : tag;
}

const Entity *macro_of_declaration(const Comparison *comparison, Side side, Str name) {
    return map_get(&comparison->user_names->macros[side], name);
}

Str tag_on_other_side(const Comparison *comparison, Side side, Str tag) {
    return map_get(&comparison->user_names->other_tags[side], tag);
}

void naming_open(Comparison *comparison) {
    comparison->user_names = memory_zeroed(1, sizeof *comparison->user_names);
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        learn_user_names(comparison, side);
        learn_aliases(comparison, side);
    }
    learn_renamed_tags(comparison);
}

void naming_close(Comparison *comparison) {
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        map_free(&comparison->user_names->typedefs[side]);
        map_free(&comparison->user_names->macros[side]);
        map_free(&comparison->user_names->other_tags[side]);
    }
    memory_release(&comparison->user_names);
}
