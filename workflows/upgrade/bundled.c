#include "workflows/upgrade/bundled.h"

#include "analyzer/headers/placement.h"

void header_lists_add_snapshot(HeaderLists *lists, const Snapshot *release) {
    VEC_PUSH(lists, (StrVec){0});
    FOR_EACH (header, release->spaces[SPACE_HEADER])
        VEC_PUSH(&VEC_LAST(*lists), header->name);
}

void header_lists_add_installed(HeaderLists *lists, const Distribution *package) {
    VEC_PUSH(lists, (StrVec){0});
    FOR_EACH (file, package->files)
        if (named_like_header(*file))
            VEC_PUSH(&VEC_LAST(*lists), name_for_users(*file));
}

void header_lists_free(HeaderLists *lists) {
    FOR_EACH (names, *lists)
        VEC_FREE(names);
    VEC_FREE(lists);
}

void bundled_headers_find(const Snapshot *release, const HeaderLists *others, Map *copies) {
    FOR_EACH (names, *others) {
        if (names->count >= release->spaces[SPACE_HEADER].count)
            continue;
        size_t shared = 0;
        FOR_EACH (name, *names)
            shared += snapshot_named(release, SPACE_HEADER, *name).count > 0;
        for (size_t i = 0; 2 * shared > names->count && i < names->count; i++)
            map_add(copies, names->items[i]);
    }
}

void bundled_headers_drop(Snapshot *release, const Map *copies) {
    if (!copies->count)
        return;
    size_t kept = 0;
    FOR_EACH (entity, release->entities) {
        Str header = entity->space == SPACE_HEADER ? entity->name : entity->file;
        if (entity_evidence(entity) != EVIDENCE_HEADERS || !header || !map_has(copies, header))
            release->entities.items[kept++] = *entity;
    }
    release->entities.count = kept;
    snapshot_finish(release);
}
