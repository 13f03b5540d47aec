/* Compares exports as the loader resolves them: by library, name and version node. */
#include "signatures/diff/passes.h"
#include "signatures/library_name.h"

#include <inttypes.h>

static const Entity *new_library_of(const Comparison *comparison, const Entity *old_symbol) {
    return map_get(&comparison->libraries, old_symbol->owner);
}

static const Entity *old_library_of(const Comparison *comparison, const Entity *new_symbol) {
    return map_get(&comparison->former_libraries, new_symbol->owner);
}

static Str source_name(const Entity *symbol) {
    return symbol->target ? symbol->target : symbol->name;
}

static const Entity *with_node(EntityList symbols, Str library, Str node) {
    FOR_EACH (symbol, symbols)
        if (symbol->owner == library && symbol->value == node)
            return symbol;
    return NULL;
}

/* The version that a new link picks. */
static const Entity *default_in(EntityList symbols, Str library) {
    FOR_EACH (symbol, symbols)
        if (symbol->owner == library && !HAS(symbol, OLD_VERSION))
            return symbol;
    return NULL;
}

/* What the loader binds a reference to `old` to, within one library. */
static const Entity *binding_in(EntityList symbols, Str library, const Entity *old) {
    const Entity *exact = with_node(symbols, library, old->value);
    return exact || old->value ? exact : default_in(symbols, library);
}

static const Entity *binding_in_dependencies(const Snapshot *release, const Entity *library,
                                             EntityList symbols, const Entity *old, Map *visited) {
    if (!library || !map_add(visited, library))
        return NULL;
    const Entity *found = binding_in(symbols, library->name, old);
    FOR_EACH (needed, library->members)
        if (!found && needed->kind == MEMBER_NEEDED)
            found = binding_in_dependencies(
                release, snapshot_find(release, SPACE_LIBRARY, library_name(needed->name), NULL),
                symbols, old, visited);
    return found;
}

static void record_property(Comparison *comparison, ChangeKind kind, Pair pair,
                            const char *(*describe)(const Entity *)) {
    const char *before = describe(pair.old), *after = describe(pair.new);
    if (str_equal(before, after))
        return;
    Change *change = comparison_record(comparison, kind, pair);
    change->before = str_format("%s %s", before, pair.old->name);
    change->after = str_format("%s %s", after, pair.new->name);
}

static const char *kind_of(const Entity *symbol) {
    return HAS(symbol, THREAD_LOCAL) ? "thread-local variable" : entity_kind_names[symbol->kind];
}

static const char *binding_of(const Entity *symbol) {
    return HAS(symbol, WEAK) ? "weak" : HAS(symbol, UNIQUE) ? "unique" : "global";
}

static const char *visibility_of(const Entity *symbol) {
    return HAS(symbol, PROTECTED) ? "protected" : "default";
}

static void compare_properties(Comparison *comparison, Pair pair) {
    if (pair.old->kind == pair.new->kind &&
        pair.old->flags == pair.new->flags &&pair.old->size == pair.new->size)
        return;
    record_property(comparison, CHANGE_SYMBOL_KIND_CHANGED, pair, kind_of);
    record_property(comparison, CHANGE_SYMBOL_BINDING_CHANGED, pair, binding_of);
    record_property(comparison, CHANGE_SYMBOL_VISIBILITY_CHANGED, pair, visibility_of);
    if (pair.old->kind == pair.new->kind && pair.old->size != pair.new->size) {
        Change *change = comparison_record(comparison, CHANGE_SYMBOL_SIZE_CHANGED, pair);
        change->before = str_format("%s (%" PRIu64 " bytes)", pair.old->name, pair.old->size);
        change->after = str_format("%s (%" PRIu64 " bytes)", pair.new->name, pair.new->size);
        *map_counter(&comparison->symbol_changes, pair.old->name) = comparison->diff->changes.count;
    }
}

static void compare_kept(Comparison *comparison, Pair pair, EntityList candidates) {
    compare_properties(comparison, pair);
    if (HAS(pair.old, OLD_VERSION) || !HAS(pair.new, OLD_VERSION))
        return;
    const Entity *current = default_in(candidates, pair.new->owner);
    if (current)
        comparison_record(comparison, CHANGE_SYMBOL_VERSION_CHANGED,
                          (Pair){pair.old, current, GIVEN(OLD_SYMBOL_KEPT)});
    else
        comparison_record(comparison, CHANGE_SYMBOL_RETIRED, pair);
}

static void record_presence(Comparison *comparison, ChangeKind kind, Pair pair, bool folded) {
    const Entity *symbol = pair.old ? pair.old : pair.new;
    if (symbol->target) {
        VEC_PUSH(&comparison->unmatched[pair.old ? SIDE_OLD : SIDE_NEW], symbol);
        return;
    }
    Change *change = comparison_record(comparison, kind, pair);
    change->folded = folded;
    if (!folded)
        *map_counter(&comparison->symbol_changes, change->name) = comparison->diff->changes.count;
}

static void record_departure(Comparison *comparison, const Entity *old, const Entity *library,
                             EntityList candidates) {
    AUTO(map_free) Map visited = {0};
    const Entity *loaded = candidates.count ? binding_in_dependencies(comparison->new, library,
                                                                      candidates, old, &visited)
                                            : NULL;
    const Entity *elsewhere = loaded ? loaded : candidates.count ? candidates.items : NULL;
    if (!elsewhere || HAS(old, OLD_VERSION)) {
        Circumstances given = HAS(old, OLD_VERSION) ? GIVEN(STILL_COMPILES) : 0;
        if (!loaded)
            record_presence(comparison, CHANGE_SYMBOL_REMOVED, (Pair){old, NULL, given}, !library);
        return;
    }
    Pair pair = {old, elsewhere, loaded ? GIVEN(STILL_LOADED) : 0};
    Change *change = comparison_record(comparison, CHANGE_SYMBOL_MOVED, pair);
    change->before = str_format("%s in %s", change->before, old->owner);
    change->after = str_format("%s in %s", change->after, elsewhere->owner);
    change->hint = (Hint){HINT_LINK, elsewhere->owner};
    change->folded = !library;
    if (loaded)
        compare_properties(comparison, (Pair){.old = old, .new = loaded});
}

static void follow_symbol(Comparison *comparison, const Entity *old, EntityList candidates) {
    const Entity *library = new_library_of(comparison, old);
    if (library && HAS(library, UNREADABLE))
        return;
    const Entity *kept = library ? binding_in(candidates, library->name, old) : NULL;
    const Entity *current = library ? default_in(candidates, library->name) : NULL;
    if (kept) {
        compare_kept(comparison, (Pair){.old = old, .new = kept}, candidates);
    } else if (current && !HAS(old, OLD_VERSION)) {
        Pair pair = {.old = old, .new = current};
        /* When the whole node went, that is the finding. */
        if (entity_member(library, MEMBER_VERSION_NODE, old->value))
            comparison_record(comparison, CHANGE_SYMBOL_VERSION_CHANGED, pair)->hint =
                (Hint){HINT_REBUILD, NULL};
        compare_properties(comparison, pair);
    } else {
        record_departure(comparison, old, library, candidates);
    }
}

static void compare_name(Comparison *comparison, EntityList old, EntityList new) {
    FOR_EACH (symbol, old)
        follow_symbol(comparison, symbol, new);
    FOR_EACH (symbol, new) {
        if (old.count || (HAS(symbol, OLD_VERSION) && default_in(new, symbol->owner)))
            continue;
        const Entity *library = old_library_of(comparison, symbol);
        if (!library || !HAS(library, UNREADABLE))
            record_presence(comparison, CHANGE_SYMBOL_ADDED, (Pair){.new = symbol}, !library);
    }
}

/* Reports a node that is gone. Returns the new node that most of its symbols went to, if any. */
static Str record_lost_node(Comparison *comparison, Pair libraries, Str node) {
    AUTO_VEC StrVec followers = {0};
    AUTO(map_free) Map votes = {0};
    Str heir = NULL;
    const EntityChain *it =
        comparison_contents(comparison, SIDE_OLD, SPACE_SYMBOL, libraries.old->name);
    for (; it; it = it->next) {
        const Entity *old = it->entity;
        if (old->value != node || HAS(old, OLD_VERSION))
            continue;
        const Entity *new = default_in(snapshot_named(comparison->new, SPACE_SYMBOL, old->name),
                                       libraries.new->name);
        if (new)
            VEC_PUSH(&followers, source_name(old));
        if (new &&new->value && !entity_member(libraries.old, MEMBER_VERSION_NODE, new->value) &&
            ++*map_counter(&votes, new->value) > map_number(&votes, heir))
            heir = new->value;
    }
    Change *change = comparison_record(
        comparison, heir ? CHANGE_VERSION_NODE_RENAMED : CHANGE_VERSION_NODE_REMOVED, libraries);
    change->member = change->before = node;
    change->after = heir;
    change->affects = comparison_keep_names(comparison, &followers);
    if (change->affects.count)
        change->hint = (Hint){HINT_REBUILD, NULL};
    return heir;
}

static void compare_nodes(Comparison *comparison, Pair libraries) {
    AUTO_VEC StrVec heirs = {0};
    FOR_EACH (node, libraries.old->members)
        if (node->kind == MEMBER_VERSION_NODE &&
            !entity_member(libraries.new, MEMBER_VERSION_NODE, node->name))
            VEC_PUSH(&heirs, record_lost_node(comparison, libraries, node->name));
    FOR_EACH (node, libraries.new->members) {
        if (node->kind != MEMBER_VERSION_NODE || str_vec_contains(&heirs, node->name) ||
            entity_member(libraries.old, MEMBER_VERSION_NODE, node->name))
            continue;
        Change *change = comparison_record(comparison, CHANGE_VERSION_NODE_ADDED, libraries);
        change->member = change->after = node->name;
        change->before = NULL;
    }
}

static void list_exports(Comparison *comparison, Change *change, Side side) {
    AUTO_VEC StrVec names = {0};
    const EntityChain *it = comparison_contents(comparison, side, SPACE_SYMBOL, change->name);
    for (; it; it = it->next)
        if (!HAS(it->entity, PRIVATE))
            VEC_PUSH(&names, source_name(it->entity));
    change->affects = comparison_keep_names(comparison, &names);
}

void compare_symbols(Comparison *comparison) {
    FOR_EACH (change, comparison->diff->changes)
        if (change->kind == CHANGE_LIBRARY_REMOVED || change->kind == CHANGE_LIBRARY_ADDED)
            list_exports(comparison, change, change->after ? SIDE_NEW : SIDE_OLD);
    FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
        const Entity *new = map_get(&comparison->libraries, old->name);
        if (new && !HAS(old, UNREADABLE) && !HAS(new, UNREADABLE))
            compare_nodes(comparison, (Pair){.old = old, .new = new});
    }
    comparison_walk(comparison, SPACE_SYMBOL, compare_name);
    compare_mangled_symbols(comparison);
}
