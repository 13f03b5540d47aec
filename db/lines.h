/* Stores line numbers apart from signatures, as one table for each source file. Releases share a
 * table while it is unchanged. */
#pragma once

#include "db/sql.h"

void lines_store(Db *db, RowId release, const Snapshot *snapshot);

/* Sets the line of each entity in a loaded, finished snapshot. */
void lines_load(Db *db, RowId release, Snapshot *snapshot);

/* One entity's line; 0 if it has none. */
uint32_t lines_find(Db *db, RowId release, const Entity *entity);
