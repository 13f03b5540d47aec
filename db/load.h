/* Whole releases, back out of the database. */
#pragma once

#include "db/catalog.h"
#include "db/fingerprints.h"

/* Fills an empty snapshot, finished. */
void load_snapshot(Db *db, const StoredRelease *release, Snapshot *snapshot);

/* Spares a write from loading a release twice, and from loading what the one that it adds has. */
typedef struct SnapshotCache {
    RowId added_id;
    const Snapshot *added;
    Fingerprints fingerprints; /* of `added` */
    RowId ids[2];
    Snapshot loaded[2];
    size_t last_used;
} SnapshotCache;

/* `added` must outlive the cache. A write that adds nothing starts with a zeroed one. */
SnapshotCache snapshot_cache_adding(const Snapshot *added);

/* The result stays valid across one further call. */
const Snapshot *snapshot_cache_get(SnapshotCache *cache, Db *db, const StoredRelease *release);
void snapshot_cache_free(SnapshotCache *cache);
