/* Collects the declarations of a Python name in one release, for db_show. */
#pragma once

#include "db/history/trail.h"

/* Fills the match's declarations and import paths from the release at `index`, which must have the
 * subject. A class's first child is its effective constructor. */
void python_declarations(Lookup *lookup, const Trail *trail, size_t index, Match *match);
