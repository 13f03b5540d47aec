/* Storing one release inside the caller's transaction. */
#pragma once

#include "db/load.h"

/* Stores `cache->added` and reloads `catalog` with its package. The caller updates comparisons. */
StoreAction store_release(Db *db, Catalog *catalog, SnapshotCache *cache, bool replace);

/* Whether a loaded release matches the digest that was stored with it. */
bool store_is_intact(Db *db, const StoredRelease *release, const Snapshot *loaded);
