/* What a Python name stands for in one release. */
#pragma once

#include "db/query/trail.h"

/*
 * Fills the match's declarations and import paths from the history's release at `index`, which has
 * the subject. A class's first child is its constructor, as callers see it.
 */
void python_declarations(Lookup *lookup, const Trail *trail, size_t index, Match *match);
