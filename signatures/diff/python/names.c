/*
 * Python is compared by what users can reach:
 *
 *   1. each importable path of either release is resolved in the other, which pairs definitions
 *      wherever they live (here)
 *   2. definitions that no path leads to any more are sought elsewhere (moves.c)
 *   3. lost and gained paths are reported, once for each definition or module (presence.c)
 *   4. each pair of definitions is compared, once (definitions.c, parameters.c)
 */
#include "signatures/diff/passes.h"
#include "signatures/diff/python/context.h"

#include <string.h>

bool path_is_better(Path path, Path other) {
    if (!other.text || path.is_public != other.is_public)
        return !other.text || path.is_public;
    return python_path_is_shorter(path.text, other.text);
}

/* As path_is_better, but prefers a path that ends in the definition's own name. */
static bool names_better(const Entity *definition, Path path, Path other) {
    if (!other.text || path.is_public != other.is_public)
        return !other.text || path.is_public;
    const char *leaf = python_leaf(definition->name);
    bool is_own = str_equal(python_leaf(path.text), leaf);
    return is_own != str_equal(python_leaf(other.text), leaf) ? is_own
                                                              : path_is_better(path, other);
}

static DefinitionMatch *match_of(PythonComparison *context, PythonSide *side,
                                 const Entity *definition) {
    MapValue *slot = map_slot(&side->matches, (uintptr_t)definition);
    if (!slot->pointer) {
        slot->pointer = arena_copy(&context->arena, &(DefinitionMatch){.definition = definition},
                                   sizeof(DefinitionMatch));
        VEC_PUSH(&side->matches_in_order, slot->pointer);
    }
    return slot->pointer;
}

static const Entity *definition_behind(PythonSide *side, const Entity *entity) {
    Resolution resolution = python_follow(&side->view, entity);
    return resolution.reach == REACH_FOUND && !resolution.field ? resolution.entity : entity;
}

static bool is_for_checkers_only(PythonSide *side, Str path) {
    const Entity *entity = snapshot_find(side->snapshot, SPACE_PYTHON, path, NULL);
    const Entity *module =
        snapshot_find(side->snapshot, SPACE_PYTHON, python_parent(path), module_scope());
    return entity && module && HAS(entity, TYPING_ONLY) &&
           member_index_find(&side->view.members, module, MEMBER_ABSENT,
                             str_intern(python_leaf(path)));
}

/* Where an `if` chooses between two imports, the one that leads to the same definition counts. */
static Resolution resolve_opposite(PythonSide *here, PythonSide *other, Str path,
                                   const Entity *definition) {
    EntityList named = snapshot_named(other->snapshot, SPACE_PYTHON, path);
    FOR_EACH (alias, named)
        if (alias->kind == ENTITY_ALIAS && HAS(alias, ALTERNATIVE) &&
            alias->target == definition->name)
            return python_follow(&other->view, alias);
    const Entity *same = snapshot_find(other->snapshot, SPACE_PYTHON, path, NULL);
    /* What only type checkers see on both sides was neither lost nor gained. */
    if (same && (!HAS(same, TYPING_ONLY) || is_for_checkers_only(here, path)))
        return python_follow(&other->view, same);
    return python_resolve(&other->view, path);
}

static bool has_public_path(const Path *path) {
    while (path && !path->is_public)
        path = path->next;
    return path != NULL;
}

static void note_unmatched(PythonComparison *context, DefinitionMatch *match, Path path,
                           Reach reach) {
    bool obscured = reach == REACH_UNCERTAIN;
    /* Prefer public paths to private ones, then paths that are certainly gone to obscured ones. */
    if (match->unmatched && obscured != match->is_obscured &&
        (path.is_public == has_public_path(match->unmatched) ? obscured : !path.is_public))
        return;
    path.next = match->is_obscured == obscured ? match->unmatched : NULL;
    match->unmatched = arena_copy(&context->arena, &path, sizeof path);
    match->is_obscured = obscured;
}

/* For a name that a module's __getattr__ now serves with a warning. */
static void record_deprecated_path(PythonComparison *context, const Entity *entity, Path path,
                                   Str note) {
    Change *change = subject_record(context->comparison, CHANGE_DEPRECATION_ADDED,
                                    (Subject){entity, NULL, path.text, path.is_public});
    change->hint = (Hint){note ? HINT_NOTE : HINT_NONE, note};
}

typedef VEC(Subject) Subjects;

static void follow_path(PythonComparison *context, Side side, const Entity *entity,
                        Subjects *retargeted) {
    PythonSide *here = &context->sides[side];
    const Entity *definition = definition_behind(here, entity);
    Path path = {entity->name, !HAS(entity, PRIVATE) && !HAS(entity, PRIVATE_PATH), NULL};
    DefinitionMatch *match = match_of(context, here, definition);
    if (names_better(definition, path, match->best))
        match->best = path;
    Resolution there = resolve_opposite(here, &context->sides[!side], path.text, definition);
    bool runs =
        there.reach != REACH_FOUND || !HAS(there.entity, TYPING_ONLY) || HAS(entity, TYPING_ONLY);
    /* A list need not have what code makes. */
    if (there.unlisted && definition->kind == ENTITY_VARIABLE && HAS(definition, OPEN))
        there.reach = REACH_UNCERTAIN;
    if (side == SIDE_OLD && there.deprecated && there.reach == REACH_FOUND &&
        !HAS(there.entity, DEPRECATED) && !python_follow(&here->view, entity).deprecated)
        record_deprecated_path(context, entity, path, there.note);
    if (there.reach <= REACH_UNCERTAIN || !runs) {
        match->note = match->note ? match->note : there.note;
        note_unmatched(context, match, path, there.reach);
    } else if (there.reach == REACH_EXTERNAL || there.field) {
        match->kept = match->kept.text ? match->kept : path;
    } else if (match->counterpart && match->counterpart != there.entity) {
        if (side == SIDE_OLD)
            VEC_PUSH(retargeted, (Subject){definition, there.entity, path.text, path.is_public});
    } else if (!match->counterpart || names_better(definition, path, match->kept)) {
        match->counterpart = there.entity;
        match->kept = path;
    }
}

/* Users rely on a module's incidental imports of the package's own names, so a lost import is
 * recorded as a private change. It is public if the module became a package and the name moved to a
 * submodule without a re-export. */
static void follow_incidental(PythonComparison *context, const Entity *module) {
    PythonSide *old = &context->sides[SIDE_OLD], *new = &context->sides[SIDE_NEW];
    const Entity *now = snapshot_find(new->snapshot, SPACE_PYTHON, module->name, module_scope());
    if (!now || (HAS(now, OPEN) && !HAS(now, LISTED)) || entity_equal(module, now))
        return;
    MemberList imports = members_of_kind(module, MEMBER_IMPORT);
    FOR_EACH (import, imports) {
        const Entity *definition = snapshot_find(old->snapshot, SPACE_PYTHON, import->target, NULL);
        if (definition && !definition->owner &&
            !member_index_find(&new->view.members, now, MEMBER_IMPORT, import->name) &&
            python_attribute(&new->view, now, import->name).reach == REACH_ABSENT)
            VEC_PUSH(&context->lost_imports, (LostImport){module, import->name, definition});
    }
}

/* Each path takes a few lookups in maps too large for the cache, so those of later paths are
 * started early. */
static void follow_paths(PythonComparison *context, Side side, const EntityRefs *entities,
                         Subjects *retargeted) {
    enum { AHEAD = 4, FAR_AHEAD = 8 };
    const Map *own_names = &context->sides[side].snapshot->first_named[SPACE_PYTHON];
    const Map *other_names = &context->sides[!side].snapshot->first_named[SPACE_PYTHON];
    for (size_t i = 0; i < entities->count; i++) {
        if (i + FAR_AHEAD < entities->count)
            __builtin_prefetch(&entities->items[i + FAR_AHEAD]->name);
        const Entity *later = entities->items[i + AHEAD < entities->count ? i + AHEAD : i];
        map_prefetch(other_names, later->name);
        if (later->kind == ENTITY_ALIAS) {
            map_prefetch(own_names, later->target);
            map_prefetch(other_names, later->target);
        } else {
            map_prefetch(&context->sides[side].matches, later);
        }
        follow_path(context, side, entities->items[i], retargeted);
    }
}

static void index_side(PythonComparison *context, Side side, Subjects *retargeted) {
    PythonSide *here = &context->sides[side];
    EntityList entities = here->snapshot->spaces[SPACE_PYTHON];
    /* Backwards, so that each class's chain of members is in order. */
    for (size_t i = entities.count; i-- > 0;) {
        const Entity *member = &entities.items[i];
        if (HAS(member, ALTERNATIVE))
            map_add(&here->branched, member->name);
        if (!member->owner || member->scope)
            continue;
        MapValue *chain = map_slot(&here->members, (uintptr_t)member->owner);
        chain->constant = arena_copy(&context->arena, &(EntityChain){member, chain->constant},
                                     sizeof(EntityChain));
    }
    AUTO_VEC EntityRefs definitions = {0}, aliases = {0}, modules = {0};
    FOR_EACH (entity, entities) {
        if (!entity->owner && !entity->scope)
            VEC_PUSH(entity->kind == ENTITY_ALIAS ? &aliases : &definitions, entity);
        if (side == SIDE_OLD && entity->kind == ENTITY_MODULE)
            VEC_PUSH(&modules, entity);
    }
    /* Definitions first, so that each one's own path decides its counterpart. */
    map_reserve(&here->matches, definitions.count);
    follow_paths(context, side, &definitions, retargeted);
    follow_paths(context, side, &aliases, retargeted);
    FOR_EACH (module, modules)
        follow_incidental(context, *module);
}

static void compare_matches(PythonComparison *context) {
    FOR_EACH (slot, context->sides[SIDE_OLD].matches_in_order) {
        const DefinitionMatch *match = *slot;
        if (!match->counterpart)
            continue;
        Str name = match->kept.text ? match->kept.text : best_new_path(context, match->counterpart);
        name = name ? name : match->counterpart->name;
        bool has_callers =
            match->kept.text ||
            python_resolve(&context->sides[SIDE_OLD].view, name).entity == match->definition;
        /* A function that the old one only passed its calls to has a past of its own. */
        const DefinitionMatch *arrival =
            map_get(&context->sides[SIDE_NEW].matches, match->counterpart);
        if (!has_callers && match->is_renamed && arrival &&
            arrival->counterpart != match->definition)
            continue;
        ChangeVec *changes = &context->comparison->diff->changes;
        size_t first = changes->count;
        compare_definitions(context, (Subject){match->definition, match->counterpart, name,
                                               !HAS(match->definition, PRIVATE)});
        /* Nobody has called what only a new path leads to, so the move is the one break. */
        for (; !has_callers && first < changes->count; first++)
            if (change_impact(&changes->items[first]) & IMPACT_SOURCE)
                fold_under_name(
                    context->comparison, &changes->items[first],
                    (CauseName){.space = SPACE_PYTHON, .name = match->definition->name});
    }
}

static void context_free(PythonComparison *context) {
    for (PythonSide *side = context->sides; side < context->sides + 2; side++) {
        python_view_free(&side->view);
        map_free(&side->matches);
        map_free(&side->members);
        map_free(&side->branched);
        VEC_FREE(&side->matches_in_order);
    }
    VEC_FREE(&context->lost_imports);
    map_free(&context->moved_modules);
    map_free(&context->compared);
    arena_free(&context->arena);
}

void compare_python(Comparison *comparison) {
    AUTO(snapshot_free) Snapshot rebased = {0};
    const Snapshot *old = comparison->old, *new = comparison->new;
    old = rebase_lone_module(old, new, &rebased) ? &rebased : old;
    AUTO(context_free)
    PythonComparison context = {.comparison = comparison,
                                .sides = {{.snapshot = old, .view = python_view_of(old)},
                                          {.snapshot = new, .view = python_view_of(new)}}};
    AUTO_VEC Subjects retargeted = {0};
    index_side(&context, SIDE_OLD, &retargeted);
    index_side(&context, SIDE_NEW, &retargeted);
    find_moves(&context);
    record_lost_and_gained(&context);
    compare_matches(&context);
    FOR_EACH (subject, retargeted)
        compare_definitions(&context, *subject);
}
