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

LibraryForm library_form(const Entity *library);

/* The release's one library of this form; NULL if it has none or several. */
const Entity *snapshot_only_library(const Snapshot *release, LibraryForm form);

/* The first definition of the symbol in a shared library, or NULL. */
const Entity *snapshot_export(const Snapshot *release, Str symbol);
