/* What a header's place in its input says about its name and its audience. */
#pragma once

#include "analyzer/input/inventory.h"

typedef struct Placement {
    const InputFile *file;
    Str root;      /* the folder that its input gave */
    Str name;      /* below that; a template has the name of what is made from it */
    Str user_name; /* as users include it */
    bool is_entry;
} Placement;

typedef VEC(Placement) PlacementVec;

/* Appends one for each header, except for a template whose product is there too. */
void placement_decide(const Inventory *inventory, PlacementVec *placements);

/* Leaves out what would differ between releases: all up to include/, and "foo-1.2/". */
Str name_for_users(const char *name);

/* Whether a name such as "detail/foo.h" or "foo_private.h" warns users off. */
bool looks_internal(const char *name);
