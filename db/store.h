/* Storing one release inside the caller's transaction. */
#pragma once

#include "db/load.h"

/* Stores `cache->added`, and leaves its package in the catalog and the comparisons to be made. */
StoreAction store_release(Db *db, Catalog *catalog, SnapshotCache *cache, bool replace);

/* Whether a loaded release is what was added. */
bool store_is_intact(Db *db, const StoredRelease *release, const Snapshot *loaded);
