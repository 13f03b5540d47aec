/* What a library's mangled symbols say about it. */
#pragma once

#include "analyzer/elf/dynamic.h"

/*
 * Gives each C++ export its qualified name. A weak one is marked PRIVATE if every program emits it
 * for itself, and INLINE if programs may. Adds the library's string ABI to its members.
 */
void describe_cxx_symbols(Dynamic *dynamic);
