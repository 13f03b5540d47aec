/* Stores entities as spans. A span gives one key's signature in a series, from release `since` up
 * to but excluding release `until` (0: no end). Spans are maximal. A new release starts inside its
 * predecessor's spans, so only the differences are written. */
#pragma once

#include "db/catalog.h"
#include "db/fingerprints.h"
#include "db/signatures.h"

/* The ids of spaces, in SQL. */
#define SPACE_IDS(words) "(SELECT id FROM spaces WHERE word IN (" words "))"

/* An SQL condition that leaves out the spaces which only record how a release was read. */
#define IS_API_SPAN "space NOT IN " SPACE_IDS("'variant', 'using', 'extras', 'unread'")

bool is_api_space(Space space);

/* How many entities are not in those spaces. */
size_t api_entity_count(const Snapshot *snapshot);

/* The name under which lookup_children finds the entity, or NULL. */
Str span_parent(const Entity *entity);

typedef struct SpanKey {
    RowId series, name, space, scope;
} SpanKey;

typedef struct SpanRow {
    SpanKey key;
    RowId since, until;
    StoredSignature signature;
    Fingerprint fingerprint;
} SpanRow;

void span_row_insert(Db *db, const SpanRow *span);

/* Stores a release that was just added to the catalog. `previous` is the snapshot of its
 * predecessor in the series, and is empty if there is none. */
void spans_insert(Db *db, const Catalog *catalog, const StoredRelease *release,
                  const Snapshot *previous, const Snapshot *snapshot,
                  const Fingerprints *fingerprints);

/* Removes a release from the spans. The catalog must still hold it. */
void spans_remove(Db *db, const Catalog *catalog, const StoredRelease *release);

/* Appends the names that a series ever has in a space; with a `word`, only those whose signature
 * holds it. A name may be repeated. */
void spans_names(Db *db, RowId series, Space space, const char *word, StrVec *names);

/* The columns that span_key and span_entity read. */
#define SPAN_ENTITY "name, space, scope, signature, file, parent"

/* Reads an entity's key from the first three columns: name, space and scope. */
Entity span_key(const Rows *rows);

/* Also parses the signature in the next three. The entity's members point into `members`. */
Entity span_entity(const Rows *rows, MemberVec *members);
