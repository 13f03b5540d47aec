/* Reads the API of a release's Python source and stubs. Nothing is imported or executed. */
#pragma once

#include "packages/inventory.h"

/* Adds entities in SPACE_PYTHON and sets EVIDENCE_PYTHON, unless the modules are empty
 * packaging. */
void python_read(const Inventory *inventory, Snapshot *release);
