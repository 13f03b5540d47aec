/* Stores what releases require, by their digests. The table is made by the first release that has
 * requirements and not by a migration, so that read-only databases of earlier versions still open.
 */
#pragma once

#include "db/catalog.h"

/* Of two lists for one content the lesser stays, so that the order of adding is irrelevant. */
void requirements_store(Db *db, RowId release, const ReleaseRequirements *requirements,
                        bool replace);

/* The list lives in `arena`. */
ReleaseRequirements requirements_load(Db *db, RowId release, Arena *arena);

void requirements_forget(Db *db, RowId release);
