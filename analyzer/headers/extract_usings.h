/* Records what steers the lookup of C++ names, in SPACE_USING; see signatures/model/entity.h. */
#pragma once

#include "analyzer/headers/extraction.h"

/* Records a namespace, a namespace alias, a using-directive or a class's using-declaration, and
 * ignores any other cursor. */
void extract_usings(Extraction *extraction, CXCursor cursor, CXCursor parent);
