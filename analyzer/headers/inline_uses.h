/* Finds the `detail::` names that public inline code compiles into programs. Users cannot name
 * them, but their layouts and values are part of the ABI. */
#pragma once

#include "analyzer/headers/header_set.h"

/* Sets COMPILED_IN on those private declarations. The snapshot must be finished. */
void mark_inline_uses(const HeaderSet *set, Snapshot *declarations);
