#include "db/spans.h"

#include "db/columns.h"
#include "db/names.h"
#include "signatures/model/snapshot_format.h"

#include <string.h>

#define HAS_KEY "series = ?1 AND name = ?2 AND space = ?3 AND scope = ?4"
#define KEY_VALUES(key)                                                                            \
    SQL_INT((key).series), SQL_INT((key).name), SQL_INT((key).space), SQL_INT((key).scope)

typedef struct Insertion {
    Db *db;
    const StoredRelease *release;
    RowId next; /* the following release of the series */
    Text signature;
} Insertion;

static RowId next_in_series(const Catalog *catalog, const StoredRelease *release) {
    const StoredRelease *next = catalog_neighbour(catalog, release, +1);
    return next ? next->id : 0;
}

static SpanKey key_of(const Insertion *insertion, const Entity *entity) {
    SpanKey key = {.series = insertion->release->series};
    key.space = space_store(insertion->db, space_names[entity->space]);
    key.name = name_store(insertion->db, entity->name);
    key.scope = name_store(insertion->db, entity->scope);
    return key;
}

/* Ends the predecessor's span at the new release, and resumes it at the next release if needed. */
static void end_span(const Insertion *insertion, SpanKey key) {
    Db *db = insertion->db;
    RowId since = SQL_NUMBER(db,
                             "SELECT since FROM spans WHERE " HAS_KEY " AND"
                             " (SELECT position FROM releases WHERE id = since) < ?5"
                             " ORDER BY (SELECT position FROM releases WHERE id = since) DESC",
                             KEY_VALUES(key), SQL_INT(insertion->release->position));
    if (insertion->next)
        SQL_RUN(db,
                "INSERT INTO spans SELECT series, name, space, scope, ?6, until, signature, file,"
                " parent, fingerprint FROM spans WHERE " HAS_KEY " AND since = ?5 AND until <> ?6",
                KEY_VALUES(key), SQL_INT(since), SQL_INT(insertion->next));
    SQL_RUN(db, "UPDATE spans SET until = ?6 WHERE " HAS_KEY " AND since = ?5", KEY_VALUES(key),
            SQL_INT(since), SQL_INT(insertion->release->id));
}

Str span_parent(const Entity *entity) {
    if (entity->space == SPACE_SYMBOL)
        return entity->qualified_name;
    if (entity->kind == ENTITY_ALIAS)
        return entity->target;
    return entity->kind == ENTITY_ENUMERATOR ? entity->owner : NULL;
}

void span_row_insert(Db *db, const SpanRow *span) {
    SQL_RUN(db, "INSERT INTO spans VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", KEY_VALUES(span->key),
            SQL_INT(span->since), SQL_INT(span->until), SQL_INT(span->signature.text),
            SQL_INT(span->signature.file), SQL_INT(span->signature.parent),
            SQL_INT(span->fingerprint));
    SQL_RUN(db, "INSERT OR IGNORE INTO name_series VALUES(" NAME_BLOCK("?") ", ?)",
            SQL_INT(span->key.name), SQL_INT(span->key.series));
}

/* Extends the next release's span backwards if it has this signature, else makes a new one. */
static void start_span(Insertion *insertion, SpanKey key, const Entity *entity,
                       Fingerprint fingerprint) {
    Db *db = insertion->db;
    if (insertion->next) {
        SQL_RUN(db,
                "UPDATE spans SET since = ?5 WHERE " HAS_KEY " AND since = ?6 AND fingerprint = ?7",
                KEY_VALUES(key), SQL_INT(insertion->release->id), SQL_INT(insertion->next),
                SQL_INT(fingerprint));
        if (sqlite3_changes(db->handle))
            return;
    }
    text_truncate(&insertion->signature, 0);
    signature_write(entity, &insertion->signature);
    SpanRow span = {key, insertion->release->id, insertion->next, .fingerprint = fingerprint};
    span.signature =
        signature_store(db, entity->name, span_parent(entity), text_string(&insertion->signature));
    span_row_insert(db, &span);
}

void spans_insert(Db *db, const Catalog *catalog, const StoredRelease *release,
                  const Snapshot *previous, const Snapshot *snapshot,
                  const Fingerprints *fingerprints) {
    Insertion insertion = {.db = db, .release = release, .next = next_in_series(catalog, release)};
    size_t old_at = 0, new_at = 0;
    while (old_at < previous->entities.count || new_at < snapshot->entities.count) {
        int order = old_at == previous->entities.count ? 1 : -1;
        if (order < 0 && new_at < snapshot->entities.count)
            order = entity_compare_keys(&previous->entities.items[old_at],
                                        &snapshot->entities.items[new_at]);
        const Entity *old = order <= 0 ? &previous->entities.items[old_at++] : NULL;
        const Entity *new = order >= 0 ? &snapshot->entities.items[new_at++] : NULL;
        if (order == 0 && entity_equal(old, new))
            continue;
        SpanKey key = key_of(&insertion, order <= 0 ? old : new);
        if (order <= 0)
            end_span(&insertion, key);
        if (order >= 0)
            start_span(&insertion, key, new, fingerprints->entities.items[new_at - 1]);
    }
    text_free(&insertion.signature);
}

#define SAME_AS_OTHER                                                                              \
    "other.series = ?1 AND other.name = spans.name AND other.space = spans.space"                  \
    " AND other.scope = spans.scope AND other.fingerprint = spans.fingerprint"

/* Joins each span that ends at the release to an equal one that starts there. */
static void join_spans_at(Db *db, RowId series, RowId release) {
    SQL_RUN(db,
            "UPDATE spans SET until = coalesce((SELECT until FROM spans other WHERE " SAME_AS_OTHER
            " AND other.since = ?2), until) WHERE series = ?1 AND until = ?2",
            SQL_INT(series), SQL_INT(release));
    SQL_RUN(db,
            "DELETE FROM spans WHERE series = ?1 AND since = ?2 AND EXISTS"
            " (SELECT 1 FROM spans other WHERE " SAME_AS_OTHER
            " AND other.since <> ?2 AND other.until = spans.until)",
            SQL_INT(series), SQL_INT(release));
}

void spans_remove(Db *db, const Catalog *catalog, const StoredRelease *release) {
    RowId next = next_in_series(catalog, release);
    const SqlValue values[] = {SQL_INT(release->series), SQL_INT(release->id), SQL_INT(next), {0}};
    static const char *const steps[] = {
        "DELETE FROM spans WHERE series = ?1 AND since = ?2 AND until = ?3",
        "UPDATE spans SET since = ?3 WHERE series = ?1 AND since = ?2",
        "UPDATE spans SET until = ?3 WHERE series = ?1 AND until = ?2",
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        rows_finish(sql_query(db, steps[i], values));
    if (next)
        join_spans_at(db, release->series, next);
}

Entity span_key(const Rows *rows) {
    Str name = row_name(rows, 0);
    return (Entity){
        .name = name ? name : str_intern(""),
        .space = known_name(rows->db, space_names, SPACE_COUNT, row_space(rows, 1)),
        .scope = row_name(rows, 2),
    };
}

Entity span_entity(const Rows *rows, MemberVec *members) {
    Entity entity = span_key(rows);
    const Error *error = signature_load(rows->db, row_signature(rows, 3), &entity, members);
    if (error)
        db_fail(rows->db, "%s: %s", entity.name, error->message);
    return entity;
}

void spans_names(Db *db, RowId series, Space space, const char *word, StrVec *names) {
    AUTO(text_free) Text text = {0};
    AUTO(name_scan_end) NameScan scan = {
        .rows = SQL_QUERY(db,
                          "SELECT names.id, prefix, tail, signature, file, parent FROM spans CROSS "
                          "JOIN names ON names.id = name"
                          " WHERE series = ? AND space = " SPACE_IDS("?"),
                          SQL_INT(series), SQL_TEXT(space_names[space]))};
    for (const char *name; (name = name_scan_next(&scan));) {
        if (word)
            signature_load_text(db, name, row_signature(&scan.rows, 3), &text);
        if (!word || strstr(text_string(&text), word))
            VEC_PUSH(names, str_intern(name));
    }
}

bool is_api_space(Space space) {
    return space != SPACE_VARIANT && space != SPACE_USING && space != SPACE_EXTRAS &&
           space != SPACE_UNREAD;
}

size_t api_entity_count(const Snapshot *snapshot) {
    size_t count = 0;
    FOR_EACH (entity, snapshot->entities)
        count += is_api_space(entity->space);
    return count;
}
