/* Classifies a library's C++ exports from their mangled names. */
#pragma once

#include "analyzer/elf/dynamic.h"

/* Sets each C++ export's qualified name. A weak export is marked INLINE if programs may emit their
 * own copy, and also PRIVATE if they always do. Adds the library's std::string ABI to its
 * members. */
void describe_cxx_symbols(Dynamic *dynamic);
