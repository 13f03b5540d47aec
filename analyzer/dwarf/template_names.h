/* With -gsimple-template-names, clang calls every instance of Box just "Box". This spells the
 * arguments from the entry's children, as clang would have. */
#pragma once

#include "analyzer/dwarf/declaration.h"

/* The entry's name with its template arguments. `die` must come from declaration_complete. */
const char *template_full_name(DebugInfo *info, Scopes *scopes, const Die *die);
