#include "signatures/model/library_form.h"

LibraryForm library_form(const Entity *library) {
    if (!HAS(library, ARCHIVE))
        return LIBRARY_SHARED;
    return library->architecture || HAS(library, UNREADABLE) ? LIBRARY_STATIC : LIBRARY_GPU_MODULE;
}

const Entity *snapshot_export(const Snapshot *release, Str symbol) {
    EntityList definitions = snapshot_named(release, SPACE_SYMBOL, symbol);
    FOR_EACH (definition, definitions)
        if (!HAS(definition, ARCHIVE))
            return definition;
    return NULL;
}

const Entity *snapshot_only_library(const Snapshot *release, LibraryForm form) {
    const Entity *only = NULL;
    FOR_EACH (library, release->spaces[SPACE_LIBRARY]) {
        if (library_form(library) != form)
            continue;
        if (only)
            return NULL;
        only = library;
    }
    return only;
}
