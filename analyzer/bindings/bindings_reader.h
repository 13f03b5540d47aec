/* Reads PyTorch operators and the contents of extension modules from their C++ or YAML source. */
#pragma once

#include "packages/inventory.h"

/* Call after reading the libraries and the Python source, which take precedence. */
void bindings_read(const Inventory *inventory, Snapshot *release);
