/* Chooses the best few of the many names that a common word such as "forward" matches. */
#pragma once

#include "db/history/trail.h"

/* Like resolve_name, but keeps only the query's `most_names`, best first, if there are more. */
void resolve_best_names(Lookup *lookup, TrailVec *trails);
