/* The forms that an entity of SPACE_LIBRARY takes. All but shared libraries have the flag ARCHIVE,
 * and so has what they hold: the loader sees none of it. */
#pragma once

#include "signatures/model/snapshot.h"

typedef enum LibraryForm {
    LIBRARY_SHARED,
    LIBRARY_STATIC,     /* an archive or an object file */
    LIBRARY_GPU_MODULE, /* a cubin, PTX or fat binary of its own; it has no architecture */
    LIBRARY_FORM_COUNT,
} LibraryForm;

static inline LibraryForm library_form(const Entity *library) {
    if (!HAS(library, ARCHIVE))
        return LIBRARY_SHARED;
    return library->architecture || HAS(library, UNREADABLE) ? LIBRARY_STATIC : LIBRARY_GPU_MODULE;
}

/* The first definition of the symbol in a shared library, or NULL. */
static inline const Entity *snapshot_export(const Snapshot *release, Str symbol) {
    EntityList definitions = snapshot_named(release, SPACE_SYMBOL, symbol);
    FOR_EACH (definition, definitions)
        if (!HAS(definition, ARCHIVE))
            return definition;
    return NULL;
}
