/* Finds the libraries, headers and Python files in a folder. */
#pragma once

#include "analyzer/input/inventory.h"

/* Appends the files below `root`, which is absolute, sorted by name, and a gap for each unreadable
 * one. */
MUST_CHECK Error *walk_folder(Inventory *inventory, Str root, Str origin, unsigned evidence);

/* The same for the named files below `root` alone. */
MUST_CHECK Error *walk_listed(Inventory *inventory, Str root, Str origin, unsigned evidence,
                              StrList names);
