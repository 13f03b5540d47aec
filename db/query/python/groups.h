/* Telling which Python paths are one definition, within a release and across its moves. */
#pragma once

#include "db/query/trail.h"

/*
 * Appends a trail for each definition that some of the paths lead to. It takes the best of its
 * paths in each release, and has the name of the last.
 */
void python_group_paths(Lookup *lookup, const StrVec *paths, TrailVec *trails);
