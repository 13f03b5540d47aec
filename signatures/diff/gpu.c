/* Compares the GPU targets (SASS and PTX) of each pair of libraries. */
#include "signatures/diff/passes.h"
#include "signatures/model/gpu_target.h"

/* Whether `library`, of `side`, certainly lacks a target that its counterpart has. */
static bool lacks(const Comparison *comparison, Side side, const Entity *library,
                  const Entity *target) {
    Entity expected = *target;
    expected.owner = expected.scope = library->name;
    return !HAS(target, UNREADABLE) &&
           !snapshot_find(comparison_side(comparison, side), SPACE_GPU, target->name,
                          library->name) &&
           presence_of_missing(&comparison->views[side], &expected) == PRESENCE_ABSENT;
}

static Circumstances cover_of(const EntityChain *targets, GpuTarget dropped) {
    bool by_sass = false, by_ptx = false, has_portable_ptx = false;
    for (; targets; targets = targets->next) {
        GpuTarget code = gpu_target_parse(targets->entity->name);
        has_portable_ptx |= code.is_ptx && code.reach == GPU_PORTABLE;
        *(code.is_ptx ? &by_ptx : &by_sass) |= gpu_target_runs_on(code, dropped.capability);
    }
    /* Portable PTX also runs on every later GPU, so only portable PTX can replace it. */
    if (dropped.is_ptx && dropped.reach == GPU_PORTABLE && !has_portable_ptx)
        return 0;
    if (by_sass || (by_ptx && dropped.is_ptx))
        return GIVEN(STILL_COVERED);
    return by_ptx ? GIVEN(PTX_ONLY) : 0;
}

static void compare_targets(Comparison *comparison, const Entity *old, const Entity *new) {
    const EntityChain *before = library_contents(comparison, SIDE_OLD, SPACE_GPU, old->name);
    const EntityChain *after = library_contents(comparison, SIDE_NEW, SPACE_GPU, new->name);
    for (const EntityChain *it = before; it; it = it->next) {
        if (!lacks(comparison, SIDE_NEW, new, it->entity))
            continue;
        Pair pair = {.old = it->entity,
                     .given = cover_of(after, gpu_target_parse(it->entity->name))};
        comparison_record(comparison, CHANGE_GPU_TARGET_REMOVED, pair)->file = new->file;
    }
    for (const EntityChain *it = after; it; it = it->next)
        if (lacks(comparison, SIDE_OLD, old, it->entity))
            comparison_record(comparison, CHANGE_GPU_TARGET_ADDED, (Pair){.new = it->entity})
                ->file = new->file;
}

void compare_gpu_code(Comparison *comparison) {
    FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
        const Entity *new = library_successor(comparison, old->name);
        if (new)
            compare_targets(comparison, old, new);
    }
}
