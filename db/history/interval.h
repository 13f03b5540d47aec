/* What lies between two releases of a history, given by their indexes in it. */
#pragma once

#include "db/history/lookup.h"

/* The lists in both results live in the answer's arena. */
MissingList missing_between(Lookup *lookup, const CatalogHistory *history, size_t old, size_t new);
Interval interval_between(Lookup *lookup, const CatalogHistory *history, size_t old, size_t new);
