/* A conda package's record: its file in conda-meta, or its info/index.json. */
#pragma once

#include "packages/environment.h"

/* Reads `distribution->record`, with the files that it lists. False if it names no package and
 * version. `root` is as in root.h. */
bool conda_record_read(Str root, Distribution *distribution);

/* Finds the site and the Python metadata among the package's files. Adds the path of each such
 * .dist-info or .egg-info to `owned`. */
void conda_record_find_python(Str root, Distribution *distribution, Map *owned);

/* Fills in the hashes of those files that are in `distribution->hashes` already. */
void conda_record_read_hashes(Str root, Distribution *distribution);
