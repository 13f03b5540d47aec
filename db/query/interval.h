/* What lies between two releases of a history, given by their indexes in it. */
#pragma once

#include "db/query/lookup.h"

/* Both are allocated in the answer's arena. */
MissingList missing_between(Lookup *lookup, const History *history, size_t old, size_t new);
Interval interval_between(Lookup *lookup, const History *history, size_t old, size_t new);
