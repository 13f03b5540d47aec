/* A library may keep an old version of a symbol (name@NODE) for the programs that were built with
 * it. That helps them only if the function behind it still takes and returns what it did. */
#include "signatures/diff/passes.h"

static const Entity *function_named(const Snapshot *release, Str name) {
    const Entity *found = snapshot_find(release, SPACE_DEBUG, name, NULL);
    return found && found->kind == ENTITY_FUNCTION ? found : NULL;
}

/* Debug info lists the default or only version under the bare name, and others as name@NODE. */
static const Entity *function_behind(const Snapshot *release, const Entity *symbol) {
    bool is_bare =
        !HAS(symbol, OLD_VERSION) || snapshot_named(release, SPACE_SYMBOL, symbol->name).count == 1;
    return function_named(release, is_bare || !symbol->version_node
                                       ? symbol->name
                                       : str_format("%s@%s", symbol->name, symbol->version_node));
}

const Entity *kept_version_of(const Comparison *comparison, const Entity *old) {
    const Entity *library = library_successor(comparison, old->owner);
    MemberList nodes = library ? members_of_kind(library, MEMBER_VERSION_NODE) : (MemberList){0};
    if (!nodes.count)
        return NULL;
    Str node = old->version_node ? old->version_node : nodes.items->name;
    EntityList versions = snapshot_named(comparison->new, SPACE_SYMBOL, old->name);
    FOR_EACH (new, versions)
        if (new->owner == library->name &&new->version_node == node)
            return new;
    return NULL;
}

/* Only binaries can reach a kept version, so only what breaks them is listed. */
static void compare_version(Comparison *comparison, Pair functions, const Entity *symbol) {
    ChangeVec *changes = &comparison->diff->changes;
    size_t kept = changes->count;
    functions.given = GIVEN(STILL_COMPILES);
    compare_prototypes(comparison, functions);
    for (size_t i = kept; i < changes->count; i++) {
        Change change = changes->items[i];
        change.name = str_format("%s@%s", symbol->name, symbol->version_node);
        change.affects =
            str_vec_keep(&(StrVec){(Str[]){symbol->name}, 1, 1}, &comparison->diff->arena);
        if (change_impact(&change) & IMPACT_BINARY)
            changes->items[kept++] = change;
    }
    changes->count = kept;
}

void compare_kept_versions(Comparison *comparison) {
    if (comparison->space != SPACE_DEBUG)
        return;
    FOR_EACH (old, comparison->old->spaces[SPACE_SYMBOL]) {
        const Entity *new = kept_version_of(comparison, old);
        if (!new || (!HAS(old, OLD_VERSION) && !HAS(new, OLD_VERSION)))
            continue;
        Pair functions = {.old = function_behind(comparison->old, old),
                          .new = function_behind(comparison->new, new)};
        if (!functions.old || !functions.new)
            continue;
        /* Two bare names were compared as declarations, but softened if the version just retired.
         */
        if (!HAS(old, OLD_VERSION) || functions.old->name != old->name ||
            functions.new->name != old->name)
            compare_version(comparison, functions, new);
    }
}
