/* Creates the entities for a library's exports and for the types that they reach. */
#pragma once

#include "analyzer/dwarf/converter.h"

/* Adds a function or variable for each export that has an entry with types, then the types. */
void entities_add_all(Converter *converter);
