/*
 * In each history, a release is compared with the nearest earlier one for each kind of evidence
 * that it has. The pairs follow from the catalog alone, so the order of adding cannot matter.
 */
#pragma once

#include "db/load.h"

/* Makes the comparisons that the catalog's releases lack, and drops the stale and needless ones. */
void comparisons_update(Db *db, const Catalog *catalog, SnapshotCache *cache);

/* Compares again, and appends a problem for each comparison that is absent or differs. */
void comparisons_verify(Db *db, const Catalog *catalog, StrVec *problems);

/* Drops those that involve the release. */
void comparisons_forget(Db *db, RowId release);

/* Fills in how the release differs from its predecessor, or else from its successor. */
void comparisons_summarize(Db *db, const Catalog *catalog, RowId release, Receipt *receipt);
