/* Caches the children that determine a record's layout. Several passes need them, and they are a
 * small share of its children. */
#pragma once

#include "analyzer/dwarf/debug_info.h"
#include "support/arena.h"
#include "support/map.h"

typedef struct DieList {
    const Die *items;
    size_t count;
} DieList;

/* Each list is in the order of declaration. */
typedef struct Outline {
    DieList parts;    /* bases and data members, but not the static ones */
    DieList virtuals; /* the virtual functions that have a name */
} Outline;

/* Start zeroed, with `info` set. */
typedef struct Outlines {
    DebugInfo *info;
    Map known;
    Arena arena;
} Outlines;

Outline outline_of(Outlines *outlines, DieRef record);

void outlines_free(Outlines *outlines);
