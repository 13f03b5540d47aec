/* Groups the Python paths that lead to one definition, within a release and across moves. */
#pragma once

#include "db/history/trail.h"

/* Appends a trail for each definition that any of the paths leads to. A trail uses its best path in
 * each release, and is named after the last of those. */
void python_group_paths(Lookup *lookup, const StrVec *paths, TrailVec *trails);
