/* The several paths under which one Python definition can be imported. */
#pragma once

#include "db/history/lookup.h"

/* Whether the path is public in the release. The path must exist there. */
bool python_path_is_public(Lookup *lookup, const StoredRelease *release, Str path);

/* Whether users would rather write `path` than `other`: public first, then short. */
bool python_path_is_better(Lookup *lookup, const StoredRelease *release, Str path, Str other);

/* Fills `paths` with the canonical path `home` and its re-exports, best first. */
void python_import_paths(Lookup *lookup, const StoredRelease *release, Str home, StrVec *paths);

/* The path without its module, pointing into it: "Trainer.train". */
const char *python_qualified_name(Lookup *lookup, const StoredRelease *release, Str home);
