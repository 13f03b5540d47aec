/* What a name stands for in one release. */
#pragma once

#include "db/query/trail.h"

/* Fills the match's declarations from the history's release at `index`, which has the subject. */
void trail_declarations(Lookup *lookup, const Trail *trail, size_t index, Match *match);
