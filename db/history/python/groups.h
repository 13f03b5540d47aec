/* Groups the Python paths that lead to one definition, through re-exports and moves. */
#pragma once

#include "db/history/trail.h"

typedef struct Definition {
    Trail trail; /* uses its best path in each release, and is named after the last of those */
    Str path;    /* one of those that were grouped */
} Definition;

typedef VEC(Definition) DefinitionVec;

/* Appends the definitions that the paths have in the history, in the order of the paths. */
void python_group_history(Lookup *lookup, const CatalogHistory *history, StrList paths,
                          DefinitionVec *definitions);
