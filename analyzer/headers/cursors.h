/* What libclang's C interface does not say about a declaration, or says only in newer versions. */
#pragma once

#include "analyzer/headers/unit.h"

/* As signatures/cxx/names.h spells it. `scopes` caches the names of the enclosing scopes. */
Str cursor_qualified_name(CXCursor cursor, Map *scopes);

/* A type's spelling, without inline namespaces or the paths in the names of lambdas. */
Str type_spelling(CXType type);

bool cursor_is_class(CXCursor cursor);
bool cursor_is_instance(CXCursor cursor);
bool cursor_is_in_template(CXCursor cursor);
bool cursor_has_child(CXCursor cursor, enum CXCursorKind kind);

/* Negative for a field that is no bit-field; 0 where a template's arguments decide. */
int cursor_bit_width(CXCursor field);

/* ACCESS_PROTECTED, ACCESS_PRIVATE or neither. */
Flags cursor_access(CXCursor cursor);

/* Whether the word stands between the start of the declaration and its name. */
bool cursor_has_specifier(Unit *unit, CXCursor cursor, const char *word);

/* What follows the = of a parameter or an alias, with our own spacing; NULL if there is none. */
Str cursor_default(Unit *unit, CXCursor cursor);

/* Whether calls pass the class by address. `known` caches the answers. */
bool class_is_non_trivial(CXCursor class, Map *known);
