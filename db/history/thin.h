/* Makes a reading cost what changes and not the number of releases, by leaving out each release
 * between two in which everything that the reading looks up is the same. */
#pragma once

#include "db/history/lookup.h"

/* Reads from the history through `lookup` alone. It is repeated, so it must start afresh. */
typedef void ReadStep(Lookup *lookup, const CatalogHistory *history, void *context);

/* The last call of `read` gets a history that has all releases that matter to it, and that lives as
 * long as the answer. `names` are some that it will look up, which saves a round. */
void read_thinly(Lookup *lookup, const CatalogHistory *history, StrList names, ReadStep *read,
                 void *context);
