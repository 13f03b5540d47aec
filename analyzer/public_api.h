/* Cross-checks symbols, DWARF and headers to mark what is public, opaque, undeclared or
 * unexported. */
#pragma once

#include "packages/inventory.h"
#include "signatures/model/snapshot.h"

/* Sets flags on a finished snapshot. `mentioned` holds the symbols whose names appear in header
 * code, even in code that the compiler skipped, the template instances declared extern, and
 * the classes that were read as opaque although the text has a body for them. */
void public_api_mark(Snapshot *snapshot, const Inventory *inventory, const Map *mentioned);
