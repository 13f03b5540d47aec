/* Whether calls pass a class in registers, like a C struct, or by its address. */
#pragma once

#include "analyzer/dwarf/converter.h"

/* Whether a defined class is "non-trivial for the purposes of calls" in the Itanium C++ ABI. */
bool triviality_is_lost(Converter *converter, const Die *record);
