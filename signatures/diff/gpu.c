/* Which GPUs each library can still run on. */
#include "signatures/diff/passes.h"
#include "signatures/gpu_target.h"

static bool lacks(const Snapshot *release, const Entity *library, const Entity *target) {
    return !HAS(library, UNREADABLE) && !HAS(target, UNREADABLE) &&
           !snapshot_find(release, SPACE_GPU, gpu_unknown_target(), library->name) &&
           !snapshot_find(release, SPACE_GPU, target->name, library->name);
}

static Circumstances cover_of(const EntityChain *targets, GpuTarget dropped) {
    bool by_sass = false, by_ptx = false, has_portable_ptx = false;
    for (; targets; targets = targets->next) {
        GpuTarget code = gpu_target_parse(targets->entity->name);
        has_portable_ptx |= code.is_ptx && code.reach == GPU_PORTABLE;
        *(code.is_ptx ? &by_ptx : &by_sass) |= gpu_target_runs_on(code, dropped.capability);
    }
    /* Portable PTX also served every later GPU, which only other such PTX can. */
    if (dropped.is_ptx && dropped.reach == GPU_PORTABLE && !has_portable_ptx)
        return 0;
    if (by_sass || (by_ptx && dropped.is_ptx))
        return GIVEN(STILL_COVERED);
    return by_ptx ? GIVEN(PTX_ONLY) : 0;
}

static void compare_targets(Comparison *comparison, const Entity *old, const Entity *new) {
    const EntityChain *before = comparison_contents(comparison, SIDE_OLD, SPACE_GPU, old->name);
    const EntityChain *after = comparison_contents(comparison, SIDE_NEW, SPACE_GPU, new->name);
    for (const EntityChain *it = before; it; it = it->next) {
        if (!lacks(comparison->new, new, it->entity))
            continue;
        Pair pair = {.old = it->entity,
                     .given = cover_of(after, gpu_target_parse(it->entity->name))};
        comparison_record(comparison, CHANGE_GPU_TARGET_REMOVED, pair)->file = new->file;
    }
    for (const EntityChain *it = after; it; it = it->next)
        if (lacks(comparison->old, old, it->entity))
            comparison_record(comparison, CHANGE_GPU_TARGET_ADDED, (Pair){.new = it->entity})
                ->file = new->file;
}

void compare_gpu_code(Comparison *comparison) {
    FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
        const Entity *new = map_get(&comparison->libraries, old->name);
        if (new)
            compare_targets(comparison, old, new);
    }
}
