/* Compares exports as the loader resolves them: by library, name and version node. The symbols of
 * archives follow, for what they add to that. */
#include "signatures/diff/binaries.h"

#include <inttypes.h>

struct SymbolChanges {
    Map numbers;             /* a symbol -> 1 + the index of its change */
    EntityRefs unmatched[2]; /* by side: C++ symbols that the other side lacks */
    ReleaseSet releases[2];  /* by side */
    Map loaders[2];          /* by side: a library -> what loader_of returns */
    VEC(Loader *) all_loaders;
};

void symbols_open(Comparison *comparison) {
    comparison->symbols = memory_zeroed(1, sizeof *comparison->symbols);
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
        VEC_PUSH(&comparison->symbols->releases[side].releases, &comparison->views[side]);
}

void symbols_close(Comparison *comparison) {
    SymbolChanges *symbols = comparison->symbols;
    FOR_EACH (loader, symbols->all_loaders) {
        loader_free(*loader);
        memory_release(loader);
    }
    VEC_FREE(&symbols->all_loaders);
    for (Side side = SIDE_OLD; side <= SIDE_NEW; side++) {
        map_free(&symbols->loaders[side]);
        release_set_free(&symbols->releases[side]);
        VEC_FREE(&symbols->unmatched[side]);
    }
    map_free(&symbols->numbers);
    memory_release(&comparison->symbols);
}

Change *symbol_change_of(const Comparison *comparison, Str symbol) {
    size_t number = map_number(&comparison->symbols->numbers, symbol);
    return number ? &comparison->diff->changes.items[number - 1] : NULL;
}

void note_symbol_change(Comparison *comparison, Str symbol) {
    *map_counter(&comparison->symbols->numbers, symbol) = comparison->diff->changes.count;
}

bool fold_under_lone_library(Comparison *comparison, const Change *change, Side side,
                             const Entity *symbol) {
    if (side == SIDE_OLD ? library_successor(comparison, symbol->owner)
                         : library_predecessor(comparison, symbol->owner))
        return false;
    fold_under_name(comparison, change, (CauseName){.space = SPACE_LIBRARY, .name = symbol->owner});
    return true;
}

/* The default version (name@@NODE) of the symbol in `library`, or NULL. */
static const Entity *default_in(EntityList symbols, Str library) {
    FOR_EACH (symbol, symbols)
        if (symbol->owner == library && !HAS(symbol, OLD_VERSION))
            return symbol;
    return NULL;
}

const Loader *loader_of(Comparison *comparison, Side side, const Entity *library) {
    SymbolChanges *symbols = comparison->symbols;
    Loader *loader = map_get(&symbols->loaders[side], library);
    if (!loader) {
        loader = memory_zeroed(1, sizeof *loader);
        loader->set = &symbols->releases[side];
        loader_load_library(loader, &comparison->views[side], library);
        map_put(&symbols->loaders[side], library, loader);
        VEC_PUSH(&symbols->all_loaders, loader);
    }
    return loader;
}

/* The definition that an import of `old` binds to in the new `library` or its dependencies. */
static const Entity *binding_of_old(Comparison *comparison, const Entity *library,
                                    const Entity *old) {
    SymbolUse use = {.symbol = old->name, .node = old->version_node};
    return loader_bind(loader_of(comparison, SIDE_NEW, library), use).definition;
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
    return symbol_type_name(symbol_type(symbol));
}

static const char *binding_of(const Entity *symbol) {
    return HAS(symbol, WEAK) ? "weak" : HAS(symbol, UNIQUE) ? "unique" : "global";
}

static const char *visibility_of(const Entity *symbol) {
    return HAS(symbol, PROTECTED) ? "protected" : "default";
}

static void compare_properties(Comparison *comparison, Pair pair) {
    if (pair.old->kind == pair.new->kind && flags_equal(pair.old->flags, pair.new->flags) &&
        pair.old->size == pair.new->size)
        return;
    record_property(comparison, CHANGE_SYMBOL_KIND_CHANGED, pair, kind_of);
    record_property(comparison, CHANGE_SYMBOL_BINDING_CHANGED, pair, binding_of);
    record_property(comparison, CHANGE_SYMBOL_VISIBILITY_CHANGED, pair, visibility_of);
    if (pair.old->kind == pair.new->kind && pair.old->size != pair.new->size) {
        Change *change = comparison_record(comparison, CHANGE_SYMBOL_SIZE_CHANGED, pair);
        change->before = str_format("%s (%" PRIu64 " bytes)", pair.old->name, pair.old->size);
        change->after = str_format("%s (%" PRIu64 " bytes)", pair.new->name, pair.new->size);
        note_symbol_change(comparison, pair.old->name);
    }
}

static void compare_kept(Comparison *comparison, Pair pair, EntityList candidates) {
    compare_properties(comparison, pair);
    const Entity *library = library_successor(comparison, pair.old->owner);
    if (pair.old->version_node && !pair.new->version_node && !HAS(pair.old, OLD_VERSION) &&
        entity_member(library, MEMBER_VERSION_NODE, pair.old->version_node))
        comparison_record(comparison, CHANGE_SYMBOL_VERSION_CHANGED,
                          (Pair){pair.old, pair.new, GIVEN(UNVERSIONED)});
    if (HAS(pair.old, OLD_VERSION) || !HAS(pair.new, OLD_VERSION))
        return;
    const Entity *current = default_in(candidates, pair.new->owner);
    if (current)
        comparison_record(comparison, CHANGE_SYMBOL_VERSION_CHANGED,
                          (Pair){pair.old, current, GIVEN(OLD_SYMBOL_KEPT)});
    else
        comparison_record(comparison, CHANGE_SYMBOL_RETIRED, pair);
}

static void record_presence(Comparison *comparison, ChangeKind kind, Pair pair) {
    Side side = pair.old ? SIDE_OLD : SIDE_NEW;
    const Entity *symbol = pair.old ? pair.old : pair.new;
    if (symbol->qualified_name)
        VEC_PUSH(&comparison->symbols->unmatched[side], symbol);
    else if (!fold_under_lone_library(comparison, comparison_record(comparison, kind, pair), side,
                                      symbol))
        note_symbol_change(comparison, symbol->name);
}

/* `loaded` is where the loader still finds the symbol, or NULL. */
static void record_departure(Comparison *comparison, const Entity *old, const Entity *loaded,
                             EntityList candidates) {
    const Entity *library = library_successor(comparison, old->owner), *elsewhere = loaded;
    FOR_EACH (candidate, candidates)
        if (!elsewhere && (!library || candidate->owner != library->name) &&
            HAS(candidate, ARCHIVE) == HAS(old, ARCHIVE))
            elsewhere = candidate;
    if (!elsewhere || HAS(old, OLD_VERSION)) {
        Circumstances given = HAS(old, OLD_VERSION) ? GIVEN(STILL_COMPILES) : 0;
        if (!loaded)
            record_presence(comparison, CHANGE_SYMBOL_REMOVED, (Pair){old, NULL, given});
        return;
    }
    Pair pair = {old, elsewhere, loaded ? GIVEN(STILL_LOADED) : 0};
    Change *change = comparison_record(comparison, CHANGE_SYMBOL_MOVED, pair);
    change->before = str_format("%s in %s", change->before, old->owner);
    change->after = str_format("%s in %s", change->after, elsewhere->owner);
    change->hint = (Hint){HINT_LINK, elsewhere->owner};
    fold_under_lone_library(comparison, change, SIDE_OLD, old);
    if (loaded)
        compare_properties(comparison, (Pair){.old = old, .new = loaded});
}

static void follow_symbol(Comparison *comparison, const Entity *old, EntityList candidates) {
    const Entity *library = library_successor(comparison, old->owner);
    if ((library && HAS(library, UNREADABLE)) ||
        (library && candidates.count == 1 && candidates.items->owner == library->name &&
         entity_equal(old, candidates.items)))
        return;
    const Entity *bound =
        library && candidates.count ? binding_of_old(comparison, library, old) : NULL;
    const Entity *current = library ? default_in(candidates, library->name) : NULL;
    if (bound && bound->owner == library->name) {
        compare_kept(comparison, (Pair){.old = old, .new = bound}, candidates);
    } else if (current && !HAS(old, OLD_VERSION)) {
        Pair pair = {old, current, bound ? GIVEN(STILL_LOADED) : 0};
        /* If the whole version node is gone, record_lost_node reports that instead. */
        if (entity_member(library, MEMBER_VERSION_NODE, old->version_node))
            comparison_record(comparison, CHANGE_SYMBOL_VERSION_CHANGED, pair)->hint =
                (Hint){HINT_REBUILD, NULL};
        compare_properties(comparison, (Pair){.old = old, .new = current});
    } else {
        record_departure(comparison, old, bound, candidates);
    }
}

/* Whether a shared library's finding about the name says all that an archive's would. */
static bool repeats_export(const Comparison *comparison, Side side, const Entity *symbol) {
    const Entity *export = snapshot_export(comparison_side(comparison, side), symbol->name);
    return export && (!HAS(export, PRIVATE) || HAS(symbol, PRIVATE)) &&
           !snapshot_export(comparison_side(comparison, !side), symbol->name);
}

/* Programs copy what they need from an archive, so its symbols have no size or version to keep. */
static void follow_archived_symbol(Comparison *comparison, const Entity *old,
                                   EntityList candidates) {
    const Entity *library = library_successor(comparison, old->owner);
    const Entity *new = library ? default_in(candidates, library->name) : NULL;
    if (new && !snapshot_export(comparison->old, old->name))
        record_property(comparison, CHANGE_SYMBOL_KIND_CHANGED, (Pair){.old = old, .new = new},
                        kind_of);
    else if (!new && !(library && HAS(library, UNREADABLE)) &&
             !repeats_export(comparison, SIDE_OLD, old))
        record_departure(comparison, old, NULL, candidates);
}

static void compare_name(Comparison *comparison, EntityList old, EntityList new) {
    bool was_exported = false;
    FOR_EACH (symbol, old) {
        was_exported |= !HAS(symbol, ARCHIVE);
        (HAS(symbol, ARCHIVE) ? follow_archived_symbol : follow_symbol)(comparison, symbol, new);
    }
    FOR_EACH (symbol, new) {
        bool is_known = HAS(symbol, ARCHIVE)
                            ? old.count || repeats_export(comparison, SIDE_NEW, symbol)
                            : was_exported;
        if (is_known || (HAS(symbol, OLD_VERSION) && default_in(new, symbol->owner)))
            continue;
        const Entity *library = library_predecessor(comparison, symbol->owner);
        if (!library || !HAS(library, UNREADABLE))
            record_presence(comparison, CHANGE_SYMBOL_ADDED, (Pair){.new = symbol});
    }
}

/* Whatever an archive's symbols break, they break when a program is linked. A change without an
 * owner sums up C++ symbols, and is an archive's if no shared library lost any. */
static void mark_link_breaks(Comparison *comparison) {
    bool loses_exports = false;
    FOR_EACH (symbol, comparison->symbols->unmatched[SIDE_OLD])
        loses_exports |= !HAS(*symbol, ARCHIVE);
    FOR_EACH (change, comparison->diff->changes) {
        if (change->space != SPACE_SYMBOL || !(change_impact(change) & IMPACT_BINARY))
            continue;
        const Entity *library = snapshot_find(comparison->new, SPACE_LIBRARY, change->owner, NULL);
        library =
            library ? library : snapshot_find(comparison->old, SPACE_LIBRARY, change->owner, NULL);
        if (library ? HAS(library, ARCHIVE) : !change->owner && !loses_exports)
            change->circumstances =
                (change->circumstances & ~GIVEN(SOURCE_UNKNOWN)) | GIVEN(STATIC_LINK);
    }
}

/* Reports a node that is gone. Returns the new node that most of its symbols went to, if any. */
static Str record_lost_node(Comparison *comparison, Pair libraries, Str node) {
    AUTO_VEC StrVec followers = {0};
    AUTO(map_free) Map votes = {0};
    Str successor = NULL;
    bool has_private = false, has_public = false;
    const EntityChain *it =
        library_contents(comparison, SIDE_OLD, SPACE_SYMBOL, libraries.old->name);
    for (; it; it = it->next) {
        const Entity *old = it->entity;
        if (old->version_node != node)
            continue;
        bool is_private = HAS(old, PRIVATE) && !HAS(old, INLINE);
        has_private |= is_private;
        has_public |= !is_private;
        if (HAS(old, OLD_VERSION))
            continue;
        const Entity *new = default_in(snapshot_named(comparison->new, SPACE_SYMBOL, old->name),
                                       libraries.new->name);
        if (new && !HAS(old, UNDECLARED))
            VEC_PUSH(&followers, symbol_source_name(old));
        if (new &&new->version_node &&
            !entity_member(libraries.old, MEMBER_VERSION_NODE, new->version_node) &&
            ++*map_counter(&votes, new->version_node) > map_number(&votes, successor))
            successor = new->version_node;
    }
    Change *change = comparison_record(
        comparison, successor ? CHANGE_VERSION_NODE_RENAMED : CHANGE_VERSION_NODE_REMOVED,
        libraries);
    change->is_public &= has_public || !has_private; /* programs ask for the nodes that they use */
    change->member = change->before = node;
    change->after = successor;
    change->affects = comparison_keep_names(comparison, &followers);
    if (!loader_check_node(libraries.new, node).cause)
        change->circumstances |= GIVEN(UNVERSIONED);
    if (change->affects.count)
        change->hint = (Hint){HINT_REBUILD, NULL};
    return successor;
}

static void compare_nodes(Comparison *comparison, Pair libraries) {
    AUTO_VEC StrVec successors = {0};
    FOR_EACH (node, libraries.old->members)
        if (node->kind == MEMBER_VERSION_NODE &&
            !entity_member(libraries.new, MEMBER_VERSION_NODE, node->name))
            VEC_PUSH(&successors, record_lost_node(comparison, libraries, node->name));
    FOR_EACH (node, libraries.new->members) {
        if (node->kind != MEMBER_VERSION_NODE || str_vec_contains(&successors, node->name) ||
            entity_member(libraries.old, MEMBER_VERSION_NODE, node->name))
            continue;
        Change *change = comparison_record(comparison, CHANGE_VERSION_NODE_ADDED, libraries);
        change->member = change->after = node->name;
        change->before = NULL;
    }
}

static void list_exports(Comparison *comparison, Change *change, Side side) {
    AUTO_VEC StrVec names = {0};
    const EntityChain *it = library_contents(comparison, side, SPACE_SYMBOL, change->name);
    for (; it; it = it->next)
        if (!HAS(it->entity, PRIVATE))
            VEC_PUSH(&names, symbol_source_name(it->entity));
    for (it = library_contents(comparison, side, SPACE_KERNEL, change->name); it; it = it->next)
        if (!HAS(it->entity, PRIVATE))
            VEC_PUSH(&names, it->entity->name);
    change->affects = comparison_keep_names(comparison, &names);
}

void compare_symbols(Comparison *comparison) {
    FOR_EACH (change, comparison->diff->changes)
        if (change->kind == CHANGE_LIBRARY_REMOVED || change->kind == CHANGE_LIBRARY_ADDED)
            list_exports(comparison, change, change->after ? SIDE_NEW : SIDE_OLD);
    FOR_EACH (old, comparison->old->spaces[SPACE_LIBRARY]) {
        const Entity *new = library_successor(comparison, old->name);
        if (new && !HAS(old, UNREADABLE) && !HAS(new, UNREADABLE))
            compare_nodes(comparison, (Pair){.old = old, .new = new});
    }
    comparison_walk(comparison, SPACE_SYMBOL, compare_name);
    compare_mangled_symbols(comparison, comparison->symbols->unmatched);
    mark_link_breaks(comparison);
}
