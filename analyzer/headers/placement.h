/* Decides from a header's path how users include it and whether it is a public entry point. */
#pragma once

#include "packages/inventory.h"

typedef struct Placement {
    const InputFile *file;
    Str root;      /* the top folder of its input */
    Str name;      /* relative to `root`; for a template, without the template's suffix */
    Str user_name; /* as users include it */
    bool is_entry;
} Placement;

typedef VEC(Placement) PlacementVec;

/* Appends a Placement for each header, skipping a template whose generated header is present. */
void placement_decide(const Inventory *inventory, PlacementVec *placements);

/* Strips what varies between releases: everything up to include/, and a leading "foo-1.2/". */
Str name_for_users(const char *name);

/* Whether the name marks a header as internal, like "detail/foo.h" or "foo_private.h". */
bool looks_internal(const char *name);

/* Whether the file lies in a folder of tests, examples or other projects' code. */
bool is_auxiliary(const char *name);
