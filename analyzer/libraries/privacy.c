#include "analyzer/libraries/privacy.h"

#include "signatures/model/library_form.h"
#include "signatures/model/library_name.h"
#include "support/path.h"

#include <string.h>

/* If the input has only bundled libraries and no Python, the user is asking about those
 * libraries. */
void libraries_find_bundled(const Snapshot *snapshot, const Map *described, Map *bundled) {
    bool has_own = snapshot->release.evidence & EVIDENCE_PYTHON;
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        has_own |= !HAS(library, ARCHIVE) && !(library->file && library_is_bundled(library->file));
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        if (has_own && library->file && library_is_bundled(library->file) &&
            !map_has(described, library->name))
            map_add(bundled, library->name);
}

/* A module has a PyInit_ symbol, or, like an operator plugin, a name that -l cannot find. */
static bool is_module(const Snapshot *snapshot, const Entity *library) {
    if (!starts_with(path_basename(library->file), "lib"))
        return true;
    Str entry = str_format("PyInit_%s", str_before(path_basename(library->file), "."));
    EntityList symbols = snapshot_named(snapshot, SPACE_SYMBOL, entry);
    FOR_EACH (symbol, symbols)
        if (symbol->owner == library->name)
            return true;
    return false;
}

/* Collects a Python package's extension modules, except those that another library links
 * against. */
static void find_modules(const Snapshot *snapshot, Map *modules) {
    if (!(snapshot->release.evidence & EVIDENCE_PYTHON))
        return;
    AUTO(map_free) Map needed = {0};
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        FOR_EACH (member, library->members)
            if (member->kind == MEMBER_NEEDED)
                map_add(&needed, library_name(member->name));
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        if (library->file && !HAS(library, ARCHIVE) && !map_has(&needed, library->name) &&
            is_module(snapshot, library))
            map_add(modules, library->name);
}

/* A module's C exports may be meant for ctypes, but its C++ exports are accidental. */
void modules_mark_private(Snapshot *snapshot, const Map *described) {
    AUTO(map_free) Map modules = {0};
    find_modules(snapshot, &modules);
    FOR_EACH (entity, snapshot->entities)
        if (modules.count && entity->space == SPACE_SYMBOL && entity->qualified_name &&
            map_has(&modules, entity->owner) && !map_has(described, entity->owner))
            entity->flags =
                FLAGS_UNION(flags_without(entity->flags, FLAGS(FLAG_INLINE)), FLAGS(FLAG_PRIVATE));
}

static bool is_named_private(Str node) {
    static const char *const words[] = {"PRIVATE", "INTERNAL", "private"};
    for (size_t i = 0; node && i < COUNT_OF(words); i++)
        if (strstr(node, words[i]))
            return true;
    return false;
}

void version_nodes_mark_private(Snapshot *snapshot, const Map *described) {
    AUTO(map_free) Map parted = {0}; /* libraries that export something outside such a node too */
    FOR_EACH (symbol, snapshot->spaces[SPACE_SYMBOL])
        if (!is_named_private(symbol->version_node))
            map_add(&parted, symbol->owner);
    FOR_EACH (symbol, snapshot->entities)
        if (symbol->space == SPACE_SYMBOL && is_named_private(symbol->version_node) &&
            map_has(&parted, symbol->owner) && !map_has(described, symbol->owner))
            flags_set(&symbol->flags, FLAG_PRIVATE);
}

/* Collects the archives that define at least half of some shared library's exports. */
static void find_twins(const Snapshot *snapshot, Map *twins) {
    AUTO(map_free) Map exports = {0}, common = {0};
    FOR_EACH (symbol, snapshot->spaces[SPACE_SYMBOL])
        *map_counter(&exports, symbol->owner) += !HAS(symbol, INLINE);
    FOR_EACH (symbol, snapshot->spaces[SPACE_SYMBOL]) {
        if (!HAS(symbol, ARCHIVE) || HAS(symbol, INLINE))
            continue;
        EntityList namesakes = snapshot_named(snapshot, SPACE_SYMBOL, symbol->name);
        FOR_EACH (other, namesakes)
            if (!HAS(other, ARCHIVE) &&
                2 * ++*map_counter(&common, str_format("%s %s", symbol->owner, other->owner)) >=
                    map_number(&exports, other->owner))
                map_add(twins, symbol->owner);
    }
}

void archives_mark_private(Snapshot *snapshot) {
    bool has_archive = false;
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        has_archive |= library_form(library) == LIBRARY_STATIC;
    if (!has_archive)
        return;
    AUTO(map_free) Map twins = {0}, useful = {0};
    unsigned evidence = snapshot->release.evidence;
    if (!(evidence & EVIDENCE_HEADERS))
        find_twins(snapshot, &twins);
    FOR_EACH (entity, snapshot->entities) {
        if (!HAS(entity, ARCHIVE) || (entity->space != SPACE_SYMBOL && entity->space != SPACE_GPU))
            continue;
        if (entity->space == SPACE_SYMBOL && !(evidence & EVIDENCE_HEADERS)) {
            const Entity *export = snapshot_export(snapshot, entity->name);
            bool is_internal = map_has(&twins, entity->owner) ? !export || HAS(export, PRIVATE)
                                                              : evidence & EVIDENCE_PYTHON;
            flags_set_if(&entity->flags, FLAG_PRIVATE, is_internal);
        }
        if (!HAS(entity, PRIVATE))
            map_add(&useful, entity->owner);
    }
    FOR_EACH (library, snapshot->entities)
        if (library->space == SPACE_LIBRARY && library_form(library) == LIBRARY_STATIC &&
            !HAS(library, UNREADABLE) && !map_has(&useful, library->name))
            flags_set(&library->flags, FLAG_PRIVATE);
}
