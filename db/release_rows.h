/* Inserts and deletes a release's own row, inside the caller's transaction. */
#pragma once

#include "db/catalog.h"
#include "db/fingerprints.h"

/* The order of a package's releases: by version, then variant. */
int release_order(const Release *left, const Release *right);

/* Whether the release may take the stored one's place unasked, since nothing is lost. */
bool release_may_replace(const Release *release, const Release *stored);

/* `heading` gives the release and its gaps. `entities` is as api_entity_count counts them. */
RowId release_row_insert(Db *db, const Snapshot *heading, size_t entities, const Digest *digest,
                         int64_t position);

Digest release_digest(Db *db, RowId release);

/* Reloads the catalog. The caller must then compare the releases on either side of the gap. */
void release_delete(Db *db, Catalog *catalog, RowId id);
