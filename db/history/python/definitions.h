/* Finds the definitions that many stored paths lead to, in all selected histories. */
#pragma once

#include "db/history/trail.h"

/* Appends a trail for each definition, by history and then path. `paths` must be sorted. */
void python_group_paths(Lookup *lookup, const StrVec *paths, TrailVec *trails);

/* Likewise, but the trails' histories may be thin (thin.h), which is enough for trail_match. */
void python_group_thinly(Lookup *lookup, const StrVec *paths, TrailVec *trails);
