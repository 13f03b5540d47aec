/* Compares the kernels of a pair of libraries or GPU modules, by symbol and parameter layout. */
#include "signatures/diff/binaries.h"
#include "signatures/model/gpu_target.h"
#include "signatures/model/kernel.h"

static Change *record(Comparison *comparison, ChangeKind kind, Pair kernels, Pair libraries) {
    Change *change = comparison_record(comparison, kind, kernels);
    change->file = libraries.new->file;
    return change;
}

/* The export through which programs launch a library's kernel, or NULL. */
static const Entity *host_stub(const Snapshot *release, const Entity *kernel) {
    EntityList symbols = snapshot_named(release, SPACE_SYMBOL, kernel_symbol(kernel));
    FOR_EACH (symbol, symbols)
        if (symbol->owner == kernel->owner && symbol->kind == ENTITY_FUNCTION)
            return symbol;
    return NULL;
}

/* A kernel is as public as its stub. If the stub is gone, that is the finding. */
static void record_new_layout(Comparison *comparison, Pair kernels, Pair libraries) {
    Change *change = record(comparison, CHANGE_KERNEL_PARAMETERS_CHANGED, kernels, libraries);
    const Entity *stub = host_stub(comparison->old, kernels.old);
    if (!stub || HAS(stub, PRIVATE) || HAS(stub, INLINE) ||
        !host_stub(comparison->new, kernels.new))
        return;
    /* An archive repeats what its shared twin shows. */
    change->is_public = !HAS(stub, ARCHIVE) || !snapshot_export(comparison->old, stub->name);
    if (HAS(stub, ARCHIVE))
        change->circumstances |= GIVEN(STATIC_LINK);
}

/* Appends the kernels of `side` that the other side certainly lacks. */
static void find_unmatched(Comparison *comparison, Side side, Pair libraries, EntityRefs *found) {
    const Entity *own = side ? libraries.new : libraries.old;
    const Entity *other = side ? libraries.old : libraries.new;
    const Snapshot *opposite = comparison_side(comparison, !side);
    const Entity *marker = snapshot_find(opposite, SPACE_KERNEL, gpu_unknown_target(), other->name);
    if (marker && HAS(marker, UNREADABLE))
        return;
    const EntityChain *it = library_contents(comparison, side, SPACE_KERNEL, own->name);
    for (; it; it = it->next)
        if (!HAS(it->entity, UNREADABLE) && !kernel_counterpart(opposite, other->name, it->entity))
            VEC_PUSH(found, it->entity);
}

/* Maps each name to its kernel, or to NULL if it has several. */
static Map index_by_name(const EntityRefs *kernels) {
    Map named = {0};
    FOR_EACH (kernel, *kernels)
        map_put(&named, (*kernel)->name, map_has(&named, (*kernel)->name) ? NULL : *kernel);
    return named;
}

void compare_kernels(Comparison *comparison, Pair libraries) {
    const EntityChain *it =
        library_contents(comparison, SIDE_OLD, SPACE_KERNEL, libraries.old->name);
    for (; it; it = it->next) {
        Pair pair = {it->entity,
                     kernel_counterpart(comparison->new, libraries.new->name, it->entity), 0};
        if (pair.new &&pair.old->value != pair.new->value)
            record_new_layout(comparison, pair, libraries);
    }
    AUTO_VEC EntityRefs lost = {0}, gained = {0};
    find_unmatched(comparison, SIDE_OLD, libraries, &lost);
    find_unmatched(comparison, SIDE_NEW, libraries, &gained);
    /* A C++ kernel's symbol changes with its parameters. */
    AUTO(map_free) Map lost_by_name = index_by_name(&lost), gained_by_name = index_by_name(&gained);
    FOR_EACH (old, lost) {
        Str name = (*old)->name;
        const Entity *new = map_get(&lost_by_name, name) ? map_get(&gained_by_name, name) : NULL;
        record(comparison, new ? CHANGE_KERNEL_PARAMETERS_CHANGED : CHANGE_KERNEL_REMOVED,
               (Pair){*old, new, 0}, libraries);
    }
    FOR_EACH (new, gained)
        if (!map_get(&lost_by_name, (*new)->name) || !map_get(&gained_by_name, (*new)->name))
            record(comparison, CHANGE_KERNEL_ADDED, (Pair){.new = *new}, libraries);
}

void fold_declared_kernels(Comparison *comparison) {
    AUTO(map_free) Map kernels = {0};
    FOR_EACH (change, comparison->diff->changes)
        if (change->kind == CHANGE_KERNEL_PARAMETERS_CHANGED && change->is_public)
            map_put(&kernels, change->name, change);
    FOR_EACH (change, comparison->diff->changes) {
        if (!kernels.count || (change->space != SPACE_SOURCE && change->space != SPACE_DEBUG) ||
            !change->is_public || !(change_impact(change) & IMPACT_BINARY))
            continue;
        const Change *kernel = map_get(&kernels, change->name);
        if (kernel)
            fold_under(comparison, kernel, change);
        FOR_EACH (name, change->affects)
            if ((kernel = map_get(&kernels, *name)))
                fold_under(comparison, kernel, change);
    }
}
