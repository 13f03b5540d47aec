/* The rows of the table of changes. */
#pragma once

#include "db/catalog.h"

typedef struct StoredChange {
    const StoredRelease *old, *new;
    Change change;
} StoredChange;

typedef VEC(StoredChange) StoredChangeVec;

static inline Event event_between(Change change, const StoredRelease *old,
                                  const StoredRelease *new) {
    return (Event){
        .change = change, .version = release_version(new), .previous = release_version(old)};
}

void changes_store(Db *db, RowId comparison, const ChangeVec *changes);

/*
 * Appends the changes to `name`, and to what it owns other than symbols, in the catalog's releases.
 * With a `member`, those to other members are left out, unless their hint names it.
 */
void changes_named(Db *db, const Catalog *catalog, Str name, Str member, Arena *arena,
                   StoredChangeVec *found);

/* Appends a comparison's changes. `kinds`: each between spaces, or NULL for all. */
void changes_between(Db *db, const StoredRelease *old, const StoredRelease *new, Str kinds,
                     Arena *arena, ChangeVec *found);

/* Counts the findings that a report of the comparison would list. */
void changes_count(Db *db, RowId comparison, size_t counts[SEVERITY_COUNT]);
