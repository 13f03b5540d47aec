/* One release to fetch, and what fetching it gave. */
#pragma once

#include "support/str.h"

/* Checked: no part can pass for an option, a path or a wider requirement. */
typedef struct ReleaseSpec {
    Str name, version;
    Str build; /* conda only; may be NULL, and may hold a '*' */
} ReleaseSpec;

typedef struct Download {
    Str path;
    Str version; /* as the registry spells it */
} Download;
