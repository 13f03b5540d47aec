/* Tests on Itanium C++ mangled names that need no demangling. */
#pragma once

#include "analyzer/elf/dynamic.h"
#include "support/map.h"

static inline bool is_mangled(const char *symbol) {
    return starts_with(symbol, "_Z");
}

/* Whether source declares the symbol. False for vtables, RTTI, thunks, guards and local names. */
bool mangled_is_declared(const char *symbol);

/* Whether the symbol is in one of the standard library's namespaces. */
bool mangled_is_standard(const char *symbol);

/* Whether these are the symbols of a C++ standard library, rather than of one of its users. */
bool mangled_make_standard_library(const Dynamic *dynamic);

/* Whether two symbols are equal, or are variants of the same constructor or destructor. */
bool mangled_same_function(const char *left, const char *right);

/* The complete-object (C1, D1) variant of `symbol` if `exported` has it; otherwise `symbol`. */
Str mangled_complete_object(Str symbol, const Map *exported);
