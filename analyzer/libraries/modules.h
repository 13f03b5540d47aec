/* Tells which exports of a Python package's extension modules and plugins are accidents of their
 * build. */
#pragma once

#include "packages/inventory.h"
#include "signatures/model/snapshot.h"

/* Marks those exports as PRIVATE, and each module's entry point as public. The headers have decided
 * the other exports of the libraries in `described`. */
void modules_mark_private(Snapshot *snapshot, const Inventory *inventory, const Map *described);
