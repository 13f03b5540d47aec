/* Reads the Python names of extension modules, and torch's operators, from their binaries. Nothing
 * is loaded or run: see machine/machine.h. */
#pragma once

#include "analyzer/python/extension.h"

/* Fills in each extension, given its `file` and `name`, in up to `jobs` workers. */
void extensions_read(const Inventory *inventory, Extensions *extensions, unsigned jobs);

/* Adds the operators that the release's libraries register. Those from source take precedence. */
void extensions_read_operators(const Inventory *inventory, unsigned jobs, Snapshot *release);
