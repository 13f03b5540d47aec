#include "analyzer/libraries/privacy.h"

#include "signatures/model/library_form.h"
#include "signatures/model/library_name.h"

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
