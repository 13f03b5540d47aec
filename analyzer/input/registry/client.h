/* What running pip and running conda have in common. */
#pragma once

#include "analyzer/input/registry/download.h"
#include "analyzer/input/tool.h"

/* Runs a client with its temporary files in `scratch`, whose growth is shown as progress. */
MUST_CHECK Error *client_run(Process *client, const ReleaseSpec *spec, Str scratch);

/* The shallowest file below `folder` whose name ends so; NULL if there is none. */
Str client_find_file(Str folder, const char *ending);

/* Says that the version is not among `versions`, which it sorts, and names its neighbours. */
MUST_CHECK Error *no_such_version(const ReleaseSpec *spec, StrVec *versions);
