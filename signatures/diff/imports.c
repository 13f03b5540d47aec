/*
 * Finds imports that nothing provides any more, as when a source file is left out of a link.
 *
 * Much that a library imports comes from outside the release. So an import counts only if the
 * release used to supply it, if it is named like the library's own exports, or if every possible
 * supplier is known.
 */
#include "signatures/diff/binaries.h"
#include "signatures/model/cxx/demangle.h"
#include "support/path.h"
#include "support/word_table.h"

#include <string.h>

typedef struct Imports {
    Comparison *comparison;
    Pair libraries;
    const Loader *loaders[2]; /* by side */
    Map old_names;            /* all that the old library imported */
    Map outside_prefixes;     /* of those that it took from outside the release */
    Map own_prefixes;         /* of its exports */
    bool has_unknown_supplier, gains_unknown_supplier;
} Imports;

static void imports_free(Imports *imports) {
    map_free(&imports->old_names);
    map_free(&imports->outside_prefixes);
    map_free(&imports->own_prefixes);
}

static bool is_listed(const char *row, Str name) {
    return word_row_matches(word_table_row("platforms.txt", row), name);
}

/* The outermost namespace, or the first word: "ring" for ring::find, ring_find and ringFind. */
static Str prefix_of(Str symbol) {
    bool is_instance;
    Str name = demangle_name(symbol, &is_instance);
    const char *start = name ? name : symbol, *end = start + (*start != '\0');
    while (*end && *end != '_' && *end != ':' && !(is_upper(*end) && is_lower(end[-1])))
        end++;
    return str_intern_n(start, (size_t)(end - start));
}

static Cause bind(const Imports *imports, Side side, const Entity *import) {
    SymbolUse use = {.symbol = import->name, .node = side ? import->version_node : NULL};
    SymbolBinding binding = loader_bind(imports->loaders[side], use);
    return binding.definition ? CAUSE_NONE : binding.verdict.cause;
}

static const EntityChain *contents(const Imports *imports, Side side, Space space) {
    const Entity *library = side ? imports->libraries.new : imports->libraries.old;
    return library_contents(imports->comparison, side, space, library->name);
}

/* A plugin, unlike a library or a Python module, takes whatever it likes from its host. */
static bool is_named_like_plugin(const Imports *imports) {
    const char *name = path_basename(imports->libraries.new->name);
    return !starts_with(name, "lib") &&
           !snapshot_named(imports->comparison->new, SPACE_SYMBOL,
                           str_format("PyInit_%s", str_before(name, ".")))
                .count;
}

static void survey(Imports *imports) {
    imports->has_unknown_supplier = is_named_like_plugin(imports);
    FOR_EACH (soname, imports->loaders[SIDE_NEW]->unmatched_sonames) {
        if (is_listed("versioned", *soname))
            continue;
        imports->has_unknown_supplier = true;
        imports->gains_unknown_supplier |=
            !str_vec_contains(&imports->loaders[SIDE_OLD]->unmatched_sonames, *soname);
    }
    for (const EntityChain *it = contents(imports, SIDE_OLD, SPACE_IMPORT); it; it = it->next) {
        const Entity *import = it->entity;
        if (HAS(import, WEAK))
            continue;
        map_add(&imports->old_names, import->name);
        if (import->version_node || is_listed("ambient", import->name) ||
            !bind(imports, SIDE_OLD, import))
            continue;
        imports->has_unknown_supplier = true;
        map_add(&imports->outside_prefixes, prefix_of(import->name));
    }
    for (const EntityChain *it = contents(imports, SIDE_OLD, SPACE_SYMBOL); it; it = it->next)
        if (!HAS(it->entity, INLINE))
            map_add(&imports->own_prefixes,
                    prefix_of(it->entity->qualified_name ? it->entity->qualified_name
                                                         : it->entity->name));
}

static bool is_unresolved(Imports *imports, const Entity *import) {
    const ReleaseView *release = &imports->comparison->views[SIDE_NEW];
    if (import->provider && !loader_find_library(release, import->provider))
        return false;
    Cause cause = bind(imports, SIDE_NEW, import);
    if (!cause || cause == CAUSE_NO_EVIDENCE)
        return false;
    if (map_needs_filling(&imports->old_names))
        survey(imports);
    bool was_supplied = !bind(imports, SIDE_OLD, import);
    if (!was_supplied && map_has(&imports->old_names, import->name))
        return false;
    if (import->provider)
        return true;
    if (imports->gains_unknown_supplier || is_listed("ambient", import->name))
        return false;
    Str prefix = prefix_of(import->name);
    if (map_has(&imports->outside_prefixes, prefix))
        return false;
    /* If another library of the release has it, that one may be this one's host. */
    return was_supplied || (cause != CAUSE_NOT_LOADED && (!imports->has_unknown_supplier ||
                                                          map_has(&imports->own_prefixes, prefix)));
}

/* An archive names no dependencies, so only what it defined itself is known to be missing. */
static bool is_lost_from_archive(const Imports *imports, const Entity *import) {
    const Comparison *comparison = imports->comparison;
    const Entity *old =
        snapshot_find(comparison->old, SPACE_SYMBOL, import->name, imports->libraries.old->name);
    return old && !HAS(old, INLINE) && !is_listed("ambient", import->name) &&
           !snapshot_named(comparison->new, SPACE_SYMBOL, import->name).count;
}

void compare_imports(Comparison *comparison, Pair pair) {
    AUTO(imports_free) Imports imports = {.comparison = comparison, .libraries = pair};
    imports.loaders[SIDE_OLD] = loader_of(comparison, SIDE_OLD, pair.old);
    imports.loaders[SIDE_NEW] = loader_of(comparison, SIDE_NEW, pair.new);
    AUTO_VEC StrVec names = {0};
    for (const EntityChain *it = contents(&imports, SIDE_NEW, SPACE_IMPORT); it; it = it->next) {
        const Entity *import = it->entity;
        if (HAS(import, WEAK) || !(HAS(import, ARCHIVE) ? is_lost_from_archive(&imports, import)
                                                        : is_unresolved(&imports, import)))
            continue;
        Demangled demangled;
        demangle(import->name, &demangled);
        VEC_PUSH(&names, demangled.text);
    }
    if (!names.count)
        return;
    Change *change =
        record_library_fact(comparison, CHANGE_IMPORT_UNRESOLVED, pair, NULL, NULL, NULL);
    change->affects = comparison_keep_names(comparison, &names);
    change->is_public |= !HAS(pair.old, ARCHIVE); /* a private library must load too */
}
