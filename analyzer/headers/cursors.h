/* Facts about a declaration that libclang's C API does not provide, or only in newer versions. */
#pragma once

#include "analyzer/headers/unit.h"

/* The name in the spelling of signatures/model/cxx/names.h. `scopes` caches the scopes' names. */
Str cursor_qualified_name(CXCursor cursor, Map *scopes);

bool cursor_is_class(CXCursor cursor);
bool cursor_is_instance(CXCursor cursor);
bool cursor_is_in_template(CXCursor cursor);
/* Searches only the leading attributes and the first child after them. */
bool cursor_has_child(CXCursor cursor, enum CXCursorKind kind);

/* The execution or memory space, from the annotations that stand-ins/nvcc.h makes of them. */
Flags cursor_cuda_spaces(CXCursor cursor);

/* Negative if the field is not a bit-field; 0 if its width depends on a template argument. */
int cursor_bit_width(CXCursor field);

/* ACCESS_PROTECTED, ACCESS_PRIVATE or neither. */
Flags cursor_access(CXCursor cursor);

/* Whether `word` appears between the start of the declaration and its name. */
bool cursor_has_specifier(Unit *unit, CXCursor cursor, const char *word);

/* The text after the = of a parameter or alias, with normalised spacing. "..." if a macro supplies
 * the default; NULL if there is none. */
Str cursor_default(Unit *unit, CXCursor cursor);

/* Whether the class is non-trivial for calls, and so passed by address. `known` is a cache. */
bool class_is_non_trivial(CXCursor class, Map *known);
