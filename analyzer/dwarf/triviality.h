/* Whether calls pass a class in registers, like a C struct, or by its address. */
#pragma once

#include "analyzer/dwarf/converter.h"

/* Whether a defined class is "non-trivial for the purposes of calls" in the Itanium C++ ABI. */
bool is_non_trivial_for_calls(Converter *converter, const Die *record);

/* Whether the class has a user-provided constructor, destructor or copy assignment. */
bool has_provided_special_member(Converter *converter, const Die *record);
