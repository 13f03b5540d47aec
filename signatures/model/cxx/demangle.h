/* Demangles C++ symbols and splits the text into parts. libstdc++ is loaded on first use. */
#pragma once

#include "signatures/model/cxx/mangled.h"

/* All text is shortened by cxx_shorten. */
typedef struct Demangled {
    Str text;       /* "non-virtual thunk to ns::Box<int>::get(char, long) const" */
    Str subject;    /* the text without "vtable for ", "non-virtual thunk to " and the like */
    Str name;       /* "ns::Box<int>::get"; for a vtable or typeinfo, the class */
    Str parameters; /* "char, long"; NULL unless it is a function */
    Str qualifiers; /* "const"; NULL if there are none */
    SymbolRole role;
} Demangled;

/* Returns false, with the symbol itself as text, subject and name, if it cannot be demangled. */
bool demangle(Str symbol, Demangled *demangled);

/* Demangles with ABI tags and inline namespaces kept, for symbols that differ in nothing else. */
Str demangle_with_abi(Str symbol);

/* Splits text that is demangled already, as in a linker's message. The role stays plain. */
Demangled demangled_from_text(const char *text);

/* Appends each parameter's type. */
void demangled_parameters(const Demangled *demangled, StrVec *types);

/*
 * The qualified name without template arguments, and whether it had any; NULL if the symbol is not
 * C++. Cheap enough for every symbol of a library.
 */
Str demangle_name(Str symbol, bool *is_instance);
