/* Operators and the contents of extension modules, from the source that defines them. */
#pragma once

#include "analyzer/input/inventory.h"

/* Comes after the libraries and the Python source, which take precedence. */
void bindings_read(const Inventory *inventory, Snapshot *release);
