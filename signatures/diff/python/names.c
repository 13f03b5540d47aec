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

static size_t dots_in(const char *path) {
    size_t count = 0;
    for (; (path = strchr(path, '.')); path++)
        count++;
    return count;
}

bool path_is_better(Path path, Path other) {
    if (!other.text || path.is_public != other.is_public)
        return !other.text || path.is_public;
    int order = ORDER_OF(dots_in(path.text), dots_in(other.text));
    order = order ? order : ORDER_OF(str_length(path.text), str_length(other.text));
    return (order ? order : strcmp(path.text, other.text)) < 0;
}

/* Where a path is another name, not only another module, the definition's own name is preferred. */
static bool names_better(const Entity *definition, Path path, Path other) {
    if (!other.text || path.is_public != other.is_public)
        return !other.text || path.is_public;
    const char *leaf = python_leaf(definition->name);
    bool is_own = str_equal(python_leaf(path.text), leaf);
    return is_own != str_equal(python_leaf(other.text), leaf) ? is_own
                                                              : path_is_better(path, other);
}

static Fate *fate_of(PythonComparison *context, PythonSide *side, const Entity *definition) {
    MapValue *slot = map_slot(&side->fates, (uintptr_t)definition);
    if (!slot->pointer) {
        slot->pointer =
            arena_copy(&context->arena, &(Fate){.definition = definition}, sizeof(Fate));
        VEC_PUSH(&side->fates_in_order, slot->pointer);
    }
    return slot->pointer;
}

static const Entity *definition_behind(PythonSide *side, const Entity *entity) {
    Resolution resolution = python_follow(&side->view, entity);
    return resolution.reach == REACH_FOUND && !resolution.field ? resolution.entity : entity;
}

static Resolution resolve_opposite(PythonSide *other, Str path) {
    const Entity *same = snapshot_find(other->snapshot, SPACE_PYTHON, path, NULL);
    return same ? python_follow(&other->view, same) : python_resolve(&other->view, path);
}

static bool has_public_path(const Path *path) {
    while (path && !path->is_public)
        path = path->next;
    return path != NULL;
}

static void note_unmatched(PythonComparison *context, Fate *fate, Path path, Reach reach) {
    bool obscured = reach == REACH_UNCERTAIN;
    /* A public path says more than private ones, then one that is surely gone than the others. */
    if (fate->unmatched && obscured != fate->is_obscured &&
        (path.is_public == has_public_path(fate->unmatched) ? obscured : !path.is_public))
        return;
    path.next = fate->is_obscured == obscured ? fate->unmatched : NULL;
    fate->unmatched = arena_copy(&context->arena, &path, sizeof path);
    fate->is_obscured = obscured;
}

typedef VEC(Subject) Subjects;

static void follow_path(PythonComparison *context, Side side, const Entity *entity,
                        Subjects *retargeted) {
    PythonSide *here = &context->sides[side];
    const Entity *definition = definition_behind(here, entity);
    Path path = {entity->name, !HAS(entity, PRIVATE) && !HAS(entity, PRIVATE_PATH), NULL};
    Fate *fate = fate_of(context, here, definition);
    if (names_better(definition, path, fate->best))
        fate->best = path;
    Resolution there = resolve_opposite(&context->sides[!side], path.text);
    bool runs =
        there.reach != REACH_FOUND || !HAS(there.entity, TYPING_ONLY) || HAS(entity, TYPING_ONLY);
    if (there.reach <= REACH_UNCERTAIN || !runs) {
        note_unmatched(context, fate, path, there.reach);
    } else if (there.reach == REACH_EXTERNAL || there.field) {
        fate->kept = fate->kept.text ? fate->kept : path;
    } else if (fate->counterpart && fate->counterpart != there.entity) {
        if (side == SIDE_OLD)
            VEC_PUSH(retargeted, (Subject){definition, there.entity, path.text, path.is_public});
    } else if (!fate->counterpart || names_better(definition, path, fate->kept)) {
        fate->counterpart = there.entity;
        fate->kept = path;
    }
}

/*
 * Users rely on incidental imports of the package's own names, so a lost one is recorded, as
 * private. It is public when the name went to a submodule: a module became a package, and forgot
 * it.
 */
static void follow_incidental(PythonComparison *context, const Entity *module) {
    PythonSide *old = &context->sides[SIDE_OLD], *new = &context->sides[SIDE_NEW];
    const Entity *now = snapshot_find(new->snapshot, SPACE_PYTHON, module->name, module_scope());
    if (!now || HAS(now, OPEN) || entity_equal(module, now))
        return;
    FOR_EACH (import, module->members) {
        const Entity *definition = snapshot_find(old->snapshot, SPACE_PYTHON, import->value, NULL);
        if (definition && !definition->owner &&
            !member_index_find(&new->view.members, now, MEMBER_IMPORT, import->name) &&
            python_attribute(&new->view, now, import->name).reach == REACH_ABSENT)
            VEC_PUSH(&context->lost_imports, (LostImport){module, import->name, definition});
    }
}

static void index_side(PythonComparison *context, Side side, Subjects *retargeted) {
    PythonSide *here = &context->sides[side];
    EntityList entities = here->snapshot->spaces[SPACE_PYTHON];
    /* Backwards, so that each class's chain of members is in order. */
    for (size_t i = entities.count; i-- > 0;) {
        const Entity *member = &entities.items[i];
        if (!member->owner || member->scope)
            continue;
        MapValue *chain = map_slot(&here->members, (uintptr_t)member->owner);
        chain->constant = arena_copy(&context->arena, &(EntityChain){member, chain->constant},
                                     sizeof(EntityChain));
    }
    /* Definitions first, so that each one's own path decides its counterpart. */
    for (int aliases = 0; aliases <= 1; aliases++)
        FOR_EACH (entity, entities)
            if (!entity->owner && !entity->scope && (entity->kind == ENTITY_ALIAS) == aliases)
                follow_path(context, side, entity, retargeted);
    FOR_EACH (entity, entities)
        if (side == SIDE_OLD && entity->kind == ENTITY_MODULE)
            follow_incidental(context, entity);
}

static void compare_fates(PythonComparison *context) {
    FOR_EACH (slot, context->sides[SIDE_OLD].fates_in_order) {
        const Fate *fate = *slot;
        if (!fate->counterpart)
            continue;
        Str name = fate->kept.text ? fate->kept.text : best_new_path(context, fate->counterpart);
        name = name ? name : fate->counterpart->name;
        compare_definitions(context, (Subject){fate->definition, fate->counterpart, name,
                                               !HAS(fate->definition, PRIVATE)});
    }
}

static void context_free(PythonComparison *context) {
    for (PythonSide *side = context->sides; side < context->sides + 2; side++) {
        python_view_free(&side->view);
        map_free(&side->fates);
        map_free(&side->members);
        VEC_FREE(&side->fates_in_order);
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
    compare_fates(&context);
    FOR_EACH (subject, retargeted)
        compare_definitions(&context, *subject);
}
