/* What has a field or parameter that was typed without its owner. */
#pragma once

#include "db/query/lookup.h"

/* The names that ever have it, sorted. */
typedef struct Holders {
    StrList of_field, of_parameter;
} Holders;

/* `member` is an identifier. The first call for it scans all signatures. */
Holders lookup_holders(Lookup *lookup, Str member);
