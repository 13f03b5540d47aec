/* Compares the GPUs that each pair of libraries serves. A finding is about a target (machine code
 * or PTX), and lists the GPUs that were lost with it. */
#include "signatures/diff/binaries.h"
#include "signatures/model/gpu_target.h"
#include "signatures/model/kernel.h"

#include <string.h>

typedef VEC(GpuTarget) GpuTargets;

typedef struct Coverage {
    Comparison *comparison;
    Pair libraries;
    GpuTargets supported[2]; /* by side: the targets that are more than stubs */
} Coverage;

static void coverage_free(Coverage *coverage) {
    VEC_FREE(&coverage->supported[SIDE_OLD]);
    VEC_FREE(&coverage->supported[SIDE_NEW]);
}

static const Entity *library_of(const Coverage *coverage, Side side) {
    return side == SIDE_OLD ? coverage->libraries.old : coverage->libraries.new;
}

static const EntityChain *contents(const Coverage *coverage, Side side, Space space) {
    return library_contents(coverage->comparison, side, space, library_of(coverage, side)->name);
}

static const Entity *target_in(const Coverage *coverage, Side side, Str name) {
    return snapshot_find(comparison_side(coverage->comparison, side), SPACE_GPU, name,
                         library_of(coverage, side)->name);
}

/* Whether `side` certainly lacks a target that the other has. */
static bool lacks(const Coverage *coverage, Side side, const Entity *target) {
    Entity expected = *target;
    expected.owner = expected.scope = library_of(coverage, side)->name;
    return !HAS(target, UNREADABLE) && !target_in(coverage, side, target->name) &&
           presence_of_missing(&coverage->comparison->views[side], &expected) == PRESENCE_ABSENT;
}

static GpuTargets targets_of_kernel(const Entity *kernel) {
    GpuTargets targets = {0};
    for (const char *at = kernel_targets(kernel); *at; at += strcspn(at, ","), at += *at == ',')
        VEC_PUSH(&targets, gpu_target_parse(at));
    return targets;
}

static size_t count_kernels(const Coverage *coverage, Side side, Str name) {
    size_t count = 0;
    for (const EntityChain *it = contents(coverage, side, SPACE_KERNEL); it; it = it->next) {
        AUTO_VEC GpuTargets targets = targets_of_kernel(it->entity);
        FOR_EACH (target, targets)
            count += gpu_target_name(*target) == name;
    }
    return count;
}

/* A target may become a stub only because the others grew. If it kept most of its kernels, it
 * supports what it did before. */
static bool is_support(const Coverage *coverage, Side side, const Entity *target) {
    if (HAS(target, UNREADABLE) || !HAS(target, STUB))
        return !HAS(target, UNREADABLE);
    const Entity *old = side == SIDE_NEW ? target_in(coverage, SIDE_OLD, target->name) : NULL;
    return old && !HAS(old, STUB) &&
           2 * count_kernels(coverage, SIDE_NEW, old->name) >
               count_kernels(coverage, SIDE_OLD, old->name);
}

typedef enum Service { NOT_SERVED, BY_PTX, BY_MACHINE_CODE } Service;

static Service service_for(const GpuTargets *targets, unsigned gpu) {
    Service best = NOT_SERVED;
    FOR_EACH (target, *targets)
        if (best != BY_MACHINE_CODE && gpu_target_runs_on(*target, gpu))
            best = target->is_ptx ? BY_PTX : BY_MACHINE_CODE;
    return best;
}

static bool serves_later_gpus(GpuTarget target) {
    return target.is_ptx && target.reach == GPU_PORTABLE;
}

static void record_loss(const Coverage *coverage, ChangeKind kind, Pair pair) {
    const GpuTargets *left = &coverage->supported[SIDE_NEW];
    GpuTarget dropped = gpu_target_parse(pair.old->name);
    AUTO_VEC Capabilities served = {0};
    AUTO_VEC StrVec lost = {0}, lost_elsewhere = {0}, slowed = {0};
    if (!HAS(pair.old, STUB))
        gpus_served_by(dropped, &served);
    FOR_EACH (gpu, served) {
        Service service = service_for(left, *gpu);
        bool fits = gpu_fits_host(*gpu, coverage->libraries.new->architecture);
        /* A GPU that the library's processor never comes with counts only if it was aimed at. */
        if (!fits && gpu != served.items)
            continue;
        if (service == NOT_SERVED)
            VEC_PUSH(fits ? &lost : &lost_elsewhere, spell_gpu(*gpu));
        else if (service == BY_PTX && !dropped.is_ptx)
            VEC_PUSH(&slowed, spell_gpu(*gpu));
    }
    bool loses_later_gpus = serves_later_gpus(dropped);
    FOR_EACH (target, *left)
        loses_later_gpus &= !serves_later_gpus(*target);
    bool is_static = library_form(coverage->libraries.new) == LIBRARY_STATIC;
    pair.given = HAS(pair.old, STUB)    ? GIVEN(STUB_ONLY)
                 : lost.count           ? (is_static ? GIVEN(STATIC_LINK) : 0)
                 : lost_elsewhere.count ? GIVEN(OTHER_HOST)
                 : slowed.count         ? GIVEN(PTX_ONLY)
                 : loses_later_gpus     ? GIVEN(LATER_GPUS_ONLY)
                                        : GIVEN(STILL_COVERED);
    Change *change = comparison_record(coverage->comparison, kind, pair);
    change->file = coverage->libraries.new->file;
    StrVec *worst = lost.count ? &lost : lost_elsewhere.count ? &lost_elsewhere : &slowed;
    change->affects = comparison_keep_names(coverage->comparison, worst);
}

static void compare_targets(const Coverage *coverage) {
    for (const EntityChain *it = contents(coverage, SIDE_OLD, SPACE_GPU); it; it = it->next) {
        const Entity *old = it->entity, *new = target_in(coverage, SIDE_NEW, old->name);
        if (lacks(coverage, SIDE_NEW, old))
            record_loss(coverage, CHANGE_GPU_TARGET_REMOVED, (Pair){.old = old});
        else if (new &&is_support(coverage, SIDE_OLD, old) &&
                 !is_support(coverage, SIDE_NEW, new) &&
                 !target_in(coverage, SIDE_NEW, gpu_unknown_target()))
            record_loss(coverage, CHANGE_GPU_TARGET_STUBBED, (Pair){.old = old, .new = new});
    }
    for (const EntityChain *it = contents(coverage, SIDE_NEW, SPACE_GPU); it; it = it->next) {
        const Entity *new = it->entity, *old = target_in(coverage, SIDE_OLD, new->name);
        Pair pair = {.new = new, .given = HAS(new, STUB) ? GIVEN(STUB_ONLY) : 0};
        if (lacks(coverage, SIDE_OLD, new) || (old && HAS(old, STUB) && !HAS(new, STUB)))
            comparison_record(coverage->comparison, CHANGE_GPU_TARGET_ADDED, pair)->file =
                coverage->libraries.new->file;
    }
}

/* Whether a kernel was for only some of the library's GPUs, and kept none of its targets. The
 * library chooses when to launch such a kernel, as it does a fallback that follows the newest GPU.
 */
static bool is_retargeted(const Coverage *coverage, const GpuTargets *before,
                          const GpuTargets *after) {
    FOR_EACH (old, *before)
        FOR_EACH (new, *after)
            if (gpu_target_name(*old) == gpu_target_name(*new))
                return false;
    FOR_EACH (target, coverage->supported[SIDE_OLD])
        if (!service_for(before, target->capability))
            return true;
    return false;
}

/* Appends the GPUs that a kernel lost, of those that its library serves in both releases. If the
 * library had machine code for a GPU and this kernel only PTX, it was meant for other GPUs. */
static bool find_lost_by_kernel(const Coverage *coverage, Pair kernels, StrVec *lost) {
    AUTO_VEC GpuTargets before = targets_of_kernel(kernels.old);
    AUTO_VEC GpuTargets after = targets_of_kernel(kernels.new);
    if (library_form(coverage->libraries.new) != LIBRARY_GPU_MODULE &&
        is_retargeted(coverage, &before, &after))
        return false;
    AUTO_VEC Capabilities served = {0};
    FOR_EACH (target, before)
        gpus_served_by(*target, &served);
    size_t known = lost->count;
    FOR_EACH (gpu, served)
        if (!service_for(&after, *gpu) && service_for(&coverage->supported[SIDE_NEW], *gpu) &&
            service_for(&before, *gpu) == service_for(&coverage->supported[SIDE_OLD], *gpu) &&
            gpu_fits_host(*gpu, coverage->libraries.new->architecture))
            VEC_PUSH(lost, spell_gpu(*gpu));
    return lost->count > known;
}

static void compare_kernel_targets(const Coverage *coverage) {
    Comparison *comparison = coverage->comparison;
    AUTO(map_free) Map verdicts = {0}; /* both lists of targets -> whether GPUs were lost */
    AUTO_VEC StrVec lost = {0};
    AUTO_VEC EntityRefs narrowed = {0};
    if (snapshot_find(comparison->new, SPACE_KERNEL, gpu_unknown_target(),
                      coverage->libraries.new->name))
        return;
    for (const EntityChain *it = contents(coverage, SIDE_OLD, SPACE_KERNEL); it; it = it->next) {
        Pair pair = {it->entity,
                     kernel_counterpart(comparison->new, coverage->libraries.new->name, it->entity),
                     0};
        if (!pair.new || kernel_targets(pair.old) == kernel_targets(pair.new))
            continue;
        Str key = str_format("%s %s", kernel_targets(pair.old), kernel_targets(pair.new));
        if (!map_has(&verdicts, key))
            *map_counter(&verdicts, key) = find_lost_by_kernel(coverage, pair, &lost);
        if (map_number(&verdicts, key))
            VEC_PUSH(&narrowed, pair.new);
    }
    if (!narrowed.count)
        return;
    Str example = narrowed.items[0]->name;
    Str kernels =
        narrowed.count == 1 ? example : str_format("%s and %zu more", example, narrowed.count - 1);
    Change *change = record_library_fact(comparison, CHANGE_GPU_COVERAGE_NARROWED,
                                         coverage->libraries, NULL, kernels, kernels);
    change->affects = comparison_keep_names(comparison, &lost);
}

static void compare_coverage(Comparison *comparison, Pair libraries) {
    AUTO(coverage_free) Coverage coverage = {.comparison = comparison, .libraries = libraries};
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
        for (const EntityChain *it = contents(&coverage, side, SPACE_GPU); it; it = it->next)
            if (is_support(&coverage, side, it->entity))
                VEC_PUSH(&coverage.supported[side], gpu_target_parse(it->entity->name));
    compare_targets(&coverage);
    compare_kernel_targets(&coverage);
}

/* An archive is usually built with the shared library beside it, and then repeats its changes. */
static void drop_repeats(Comparison *comparison, size_t first, Map *said, bool is_archive) {
    ChangeVec *changes = &comparison->diff->changes;
    for (size_t i = first; i < changes->count; i++) {
        const Change *change = &changes->items[i];
        Change as_shared = *change;
        as_shared.circumstances &= ~GIVEN(STATIC_LINK);
        Str key =
            str_format("%d %u %s %s", change->kind, change_impact(&as_shared),
                       change->before ? change->before : "", change->after ? change->after : "");
        if (!is_archive)
            map_add(said, key);
        else if (map_has(said, key))
            drop_as_repeat(comparison, change,
                           (CauseName){.space = change->space, .name = change->name});
    }
}

void compare_gpu_code(Comparison *comparison) {
    AUTO(map_free) Map said = {0};
    for (LibraryForm form = 0; form < LIBRARY_FORM_COUNT; form++) {
        FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
            Pair pair = {.old = old, .new = library_successor(comparison, old->name)};
            if (library_form(old) != form || !pair.new || HAS(old, UNREADABLE) ||
                HAS(pair.new, UNREADABLE))
                continue;
            size_t first = comparison->diff->changes.count;
            compare_coverage(comparison, pair);
            compare_kernels(comparison, pair);
            if (form != LIBRARY_GPU_MODULE)
                drop_repeats(comparison, first, &said, form == LIBRARY_STATIC);
        }
    }
}
