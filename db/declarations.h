/* What a name stands for in one release. */
#pragma once

#include "db/trail.h"

/* Fills the match's version and declarations from the history's release at `index`. */
void trail_declarations(Lookup *lookup, const Trail *trail, size_t index, Match *match);
