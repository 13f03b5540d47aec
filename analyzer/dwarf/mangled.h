/* What the shape of a mangled symbol says about its place in the debug info. */
#pragma once

#include "analyzer/elf/dynamic.h"
#include "support/map.h"

static inline bool is_mangled(const char *symbol) {
    return starts_with(symbol, "_Z");
}

/* Whether it names something that a source declares, unlike a vtable, a thunk or a local. */
bool mangled_is_declared(const char *symbol);

/* Whether it is in one of the standard library's namespaces. */
bool mangled_is_standard(const char *symbol);

/* Whether these are the symbols of a C++ standard library, rather than of one of its users. */
bool mangled_make_standard_library(const Dynamic *dynamic);

/* Whether the two are one function, or variants of one constructor or destructor. */
bool mangled_same_function(const char *left, const char *right);

/* The complete-object variant of a constructor or destructor if `exported` has it, else itself. */
Str mangled_complete_object(Str symbol, const Map *exported);
