/* Cross-checks symbols, DWARF and headers to mark what is public, opaque, undeclared or
 * unexported. */
#pragma once

#include "signatures/model/snapshot.h"

/* Sets flags on a finished snapshot. `mentioned` holds the symbols whose names appear in header
 * code, even in code that the compiler skipped, and the template instances declared extern. */
void public_api_mark(Snapshot *snapshot, const Map *mentioned);
