/* Helpers shared by the code that runs pip and conda. */
#pragma once

#include "packages/registry/download.h"
#include "packages/tool.h"

/* Runs a client with its temporary files in `scratch`, whose growth is shown as progress. */
MUST_CHECK Error *client_run(Process *client, const ReleaseSpec *spec, Str scratch);

/* The shallowest file below `folder` whose name ends with `ending`; NULL if there is none. */
Str client_find_file(Str folder, const char *ending);

/* The error for a version that is not in `versions`, naming the nearest ones. Sorts `versions`. */
MUST_CHECK Error *no_such_version(const ReleaseSpec *spec, StrVec *versions);
