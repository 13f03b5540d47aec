/* What users can reach in a release's Python source. Nothing is imported or executed. */
#pragma once

#include "analyzer/input/inventory.h"

/* Adds entities in SPACE_PYTHON, and sets EVIDENCE_PYTHON if any module holds anything. */
void python_read(const Inventory *inventory, Snapshot *release);
