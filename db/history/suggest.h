/* Names that a user may have meant. */
#pragma once

#include "db/history/lookup.h"

/* Fills the answer's suggestions, most likely first. */
void suggest_names(Lookup *lookup);
