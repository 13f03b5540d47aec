/* The rows of the table of changes. */
#pragma once

#include "db/catalog.h"

typedef struct StoredChange {
    const StoredRelease *old, *new;
    Change change;
} StoredChange;

typedef VEC(StoredChange) StoredChangeVec;

void changes_store(Db *db, RowId comparison, const ChangeVec *changes);

/* Appends the changes to `name`, and to what it owns other than symbols, in the catalog's releases.
 */
void changes_named(Db *db, const Catalog *catalog, Str name, Arena *arena, StoredChangeVec *found);

/* Counts the findings that a report of the comparison would list. */
void changes_count(Db *db, RowId comparison, size_t counts[SEVERITY_COUNT]);
