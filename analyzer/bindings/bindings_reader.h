/* Reads PyTorch operators and the contents of extension modules from their C++ or YAML source. */
#pragma once

#include "packages/inventory.h"

/* A text that each build script of interest has; NULL if the release needs none of them. */
const char *bindings_script_sign(const Inventory *inventory);

/* Call after reading the libraries and the Python source, which take precedence. `plain_files` has
 * the InputFiles that are known to lack that text. */
void bindings_read(const Inventory *inventory, const Map *plain_files, Snapshot *release);
