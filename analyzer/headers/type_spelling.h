/* Spells types the same under every libclang. Its printer changes between releases: whether a name
 * gets its scope, which default arguments are left out, and whether a specialisation is named as
 * its author wrote it. So the printer gives only the outline, and the names in it are spelled
 * here. */
#pragma once

#include "analyzer/headers/libclang.h"

/* Without inline namespaces, or the paths in the names of lambdas. */
Str type_spelling(CXType type);

/* "Box<T *, ns::Tag>", without the template's scope. */
Str partial_specialization_spelling(CXCursor cursor);
