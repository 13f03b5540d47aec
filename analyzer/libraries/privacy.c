#include "analyzer/libraries/privacy.h"

#include "signatures/model/library_name.h"
#include "support/path.h"

/* If the input has only bundled libraries and no Python, the user is asking about those
 * libraries. */
static void find_bundled(const Snapshot *snapshot, Map *bundled) {
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        if (library->file && library_is_bundled(library->file))
            map_add(bundled, library->name);
    if (bundled->count == snapshot->spaces[SPACE_LIBRARY].count &&
        !(snapshot->release.evidence & EVIDENCE_PYTHON))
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
        if (library->file && !map_has(&needed, library->name) && is_module(snapshot, library))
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
