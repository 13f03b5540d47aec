/* Line numbers, apart from signatures: one table for each file, shared while it stays the same. */
#pragma once

#include "db/sql.h"

void lines_store(Db *db, RowId release, const Snapshot *snapshot);

/* Gives their lines to the entities of a loaded, finished snapshot. */
void lines_load(Db *db, RowId release, Snapshot *snapshot);

/* One entity's line; 0 if it has none. */
uint32_t lines_find(Db *db, RowId release, const Entity *entity);
