#include "analyzer/libraries/privacy.h"

#include "signatures/model/library_form.h"
#include "signatures/model/library_name.h"
#include "support/path.h"

/* If the input has only bundled libraries and no Python, the user is asking about those
 * libraries. */
static void find_bundled(const Snapshot *snapshot, Map *bundled) {
    size_t shared = 0;
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY]) {
        shared += !HAS(library, ARCHIVE);
        if (library->file && library_is_bundled(library->file))
            map_add(bundled, library->name);
    }
    if (bundled->count == shared && !(snapshot->release.evidence & EVIDENCE_PYTHON))
        map_free(bundled);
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

void libraries_mark_private(Snapshot *snapshot, const Map *described) {
    AUTO(map_free) Map bundled = {0}, modules = {0};
    find_bundled(snapshot, &bundled);
    find_modules(snapshot, &modules);
    if (!bundled.count && !modules.count)
        return;
    FOR_EACH (entity, snapshot->entities) {
        if (entity->space != SPACE_LIBRARY && entity->space != SPACE_SYMBOL)
            continue;
        Str library = entity->space == SPACE_LIBRARY ? entity->name : entity->owner;
        /* A module's C exports may be meant for ctypes, but its C++ exports are accidental. */
        bool leaks =
            entity->space == SPACE_SYMBOL && entity->qualified_name && map_has(&modules, library);
        if ((leaks || map_has(&bundled, library)) && !map_has(described, library))
            entity->flags =
                FLAGS_UNION(flags_without(entity->flags, FLAGS(FLAG_INLINE)), FLAGS(FLAG_PRIVATE));
    }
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
