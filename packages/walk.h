/* Finds the libraries, headers and Python files in a folder. */
#pragma once

#include "packages/inventory.h"

/* Appends the files below the absolute path `root`, sorted by name. Unreadable files become
 * gaps. */
MUST_CHECK Error *walk_folder(Inventory *inventory, Str root, Str origin, unsigned evidence);

/* As walk_folder, but visits only `names`, which are relative to `root`. */
MUST_CHECK Error *walk_listed(Inventory *inventory, Str root, Str origin, unsigned evidence,
                              StrList names);

/* As walk_listed, for what a pattern matches. That may be folders too. */
MUST_CHECK Error *walk_matches(Inventory *inventory, Str root, Str origin, unsigned evidence,
                               StrList names);
