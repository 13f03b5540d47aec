/* Stores what releases require, by their digests. */
#pragma once

#include "db/catalog.h"

/* Of two lists for one content the lesser stays, so that the order of adding is irrelevant. */
void requirements_store(Db *db, RowId release, const ReleaseRequirements *requirements,
                        bool replace);

/* For a migration. The words are the ecosystem, the Pythons or NULL, then the items. */
void requirement_row_insert(Db *db, RowId release, StrList words);

/* The list lives in `arena`. */
ReleaseRequirements requirements_load(Db *db, RowId release, Arena *arena);

void requirements_forget(Db *db, RowId release);
