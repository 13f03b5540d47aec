#include "analyzer/libraries/privacy.h"

#include "signatures/library_name.h"
#include "support/path.h"

/* Bundled copies that are the whole input are what the user asks about. */
static void find_bundled(const Snapshot *snapshot, Map *bundled) {
    FOR_EACH (library, snapshot->spaces[SPACE_LIBRARY])
        if (library->file && library_is_bundled(library->file))
            map_add(bundled, library->name);
    if (bundled->count == snapshot->spaces[SPACE_LIBRARY].count &&
        !(snapshot->release.evidence & EVIDENCE_PYTHON))
        map_free(bundled);
}

/* A plugin of operators has no entry point, but a name that the linker's -l cannot ask for. */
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

/* The extension modules of a Python package, but for those that serve as libraries too. */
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
        /* A module's C exports may be meant for ctypes. Those of C++ only leak. */
        bool leaks = entity->space == SPACE_SYMBOL && entity->target && map_has(&modules, library);
        if ((leaks || map_has(&bundled, library)) && !map_has(described, library))
            entity->flags = (entity->flags & ~FLAG(INLINE)) | FLAG(PRIVATE);
    }
}
