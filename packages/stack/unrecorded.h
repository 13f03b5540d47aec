/* Finds a Python package's files by their names, where no record lists them. */
#pragma once

#include "packages/environment.h"

/* Adds the files of its top-level modules, as top_level.txt or else its own name gives them.
 * `claimed` maps each file that has an owner to that one's root; those are left out, and the added
 * ones join them. Returns how many were added. `root` is as in root.h. */
size_t unrecorded_add_modules(Str root, Distribution *distribution, Map *claimed);

/* Adds the modules of a source folder, without a project's tests, scripts and the like. */
void unrecorded_add_source(Distribution *distribution);
