/* Names that a user may have meant. */
#pragma once

#include "db/query/lookup.h"

/* Fills the answer's suggestions, the likeliest first. */
void suggest_names(Lookup *lookup);
