/* Whole releases, back out of the database. */
#pragma once

#include "db/catalog.h"

/* Fills an empty snapshot, finished. */
void load_snapshot(Db *db, const StoredRelease *release, Snapshot *snapshot);

/* Spares a write from loading a release twice, and from loading the one that it adds. */
typedef struct SnapshotCache {
    RowId added_id;
    const Snapshot *added;
    RowId ids[2];
    Snapshot loaded[2];
    size_t last_used;
} SnapshotCache;

/* The result stays valid across one further call. */
const Snapshot *snapshot_cache_get(SnapshotCache *cache, Db *db, const StoredRelease *release);
void snapshot_cache_free(SnapshotCache *cache);
