/* One release to fetch, and what fetching it gave. */
#pragma once

#include "analyzer/input/registry/build_target.h"

/* Checked: no part can pass for an option, a path or a wider requirement. */
typedef struct ReleaseSpec {
    Str name, version;
    Str build; /* conda only; may be NULL, and may hold a '*' */
    BuildTarget target;
} ReleaseSpec;

typedef struct Download {
    Str path;
    Str version; /* as the registry spells it */
} Download;

/* One version that a source lists. */
typedef struct Offer {
    Str version;
    Str input;   /* names it as an INPUT; NULL if no build fits */
    Str date;    /* "YYYY-MM-DD"; NULL if unknown */
    size_t size; /* of the download; 0 if unknown */
} Offer;

typedef VEC(Offer) OfferVec;
