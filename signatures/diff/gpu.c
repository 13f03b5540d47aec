/* Which GPUs each library can still run on. */
#include "signatures/diff/passes.h"
#include "signatures/gpu_target.h"

static bool lacks(const Snapshot *release, const Entity *library, const Entity *target) {
    return !HAS(library, UNREADABLE) && !HAS(target, UNREADABLE) &&
           !snapshot_find(release, SPACE_GPU, gpu_unknown_target(), library->name) &&
           !snapshot_find(release, SPACE_GPU, target->name, library->name);
}

static Circumstances cover_of(const Snapshot *release, Str library, GpuTarget dropped) {
    bool by_sass = false, by_ptx = false, has_portable_ptx = false;
    FOR_EACH (target, release->spaces[SPACE_GPU]) {
        if (target->scope != library)
            continue;
        GpuTarget code = gpu_target_parse(target->name);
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
    FOR_EACH (target, comparison->old->spaces[SPACE_GPU]) {
        if (target->scope != old->name || !lacks(comparison->new, new, target))
            continue;
        Pair pair = {.old = target,
                     .given = cover_of(comparison->new, new->name, gpu_target_parse(target->name))};
        comparison_record(comparison, CHANGE_GPU_TARGET_REMOVED, pair)->file = new->file;
    }
    FOR_EACH (target, comparison->new->spaces[SPACE_GPU])
        if (target->scope == new->name && lacks(comparison->old, old, target))
            comparison_record(comparison, CHANGE_GPU_TARGET_ADDED, (Pair){.new = target})->file =
                new->file;
}

void compare_gpu_code(Comparison *comparison) {
    FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
        const Entity *new = map_get(&comparison->libraries, old->name);
        if (new)
            compare_targets(comparison, old, new);
    }
}
