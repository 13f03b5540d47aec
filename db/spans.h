/*
 * A span says that a key has one signature from the release `since` up to, but not in, the release
 * `until` (0: no end), within a series. A new release starts out inside its predecessor's spans,
 * so only what differs from the predecessor is written. Spans are always as long as they can be.
 */
#pragma once

#include "db/catalog.h"
#include "db/fingerprints.h"

/* Records a release that the catalog just gained. `previous` is empty for a series' first. */
void spans_insert(Db *db, const Catalog *catalog, const StoredRelease *release,
                  const Snapshot *previous, const Snapshot *snapshot,
                  const Fingerprints *fingerprints);

/* Takes out a release that the catalog still holds. */
void spans_remove(Db *db, const Catalog *catalog, const StoredRelease *release);

/* Reads the columns name, space and scope, which come first. */
Entity span_key(const Rows *rows);

/* Reads the signature too, which follows them. */
Entity span_entity(const Rows *rows, MemberVec *members);
