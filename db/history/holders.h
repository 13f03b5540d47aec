/* Finds the owners of a field or parameter that the user named without its owner. */
#pragma once

#include "db/history/lookup.h"

/* The names that have the member in any release, sorted. */
typedef struct Holders {
    StrList of_field, of_parameter;
} Holders;

/* `member` must be an identifier. The first call for each member scans all signatures. */
Holders lookup_holders(Lookup *lookup, Str member);
