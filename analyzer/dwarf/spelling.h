/* Normalises C++ names, which gcc and clang spell differently. */
#pragma once

#include "support/map.h"
#include "support/str.h"

/* The inline namespaces, types and enumerators seen in a library's units. Start zeroed. */
typedef struct Spelling {
    Map inline_scopes; /* such as "std::__cxx11::" */
    Map homes;         /* a type's short name -> the scope that declares it */
    Map contested;     /* the short names that several scopes declare */
    Map enumerators;   /* enumerator -> its value as a cast, "(ns::Color)1" */
    Map known;         /* cache of spelling_of */
} Spelling;

void spelling_note_inline(Spelling *spelling, Str scope);

/* Notes a type in the namespace `scope`, which is `short_scope` without inline namespaces. */
void spelling_note_type(Spelling *spelling, Str scope, Str short_scope, const char *name);

/* clang names an enumerator in a template argument, where gcc casts its value. */
void spelling_note_enumerator(Spelling *spelling, Str name, Str enumeration, int64_t value);

/*
 * "ns::Box<const char *, 3>" for "ns::v1::Box<char const*, 3UL>". An inline namespace stays only
 * where two types would otherwise have one name.
 */
Str spelling_of(Spelling *spelling, Str scope, const char *name);

void spelling_free(Spelling *spelling);
