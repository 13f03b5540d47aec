#include "db/load.h"

#include "db/columns.h"
#include "db/lines.h"
#include "db/spans.h"

static void load_gaps(Db *db, const StoredRelease *release, Snapshot *snapshot) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT gaps FROM releases WHERE id = ?", SQL_INT(release->id));
    StrList words = rows_next(&rows) ? row_strings(&rows, 0, &snapshot->arena) : (StrList){0};
    for (size_t i = 0; i + 2 < words.count; i += 3)
        snapshot_add_gap(snapshot,
                         1U << known_name(db, evidence_names, EVIDENCE_COUNT, words.items[i]),
                         words.items[i + 1], words.items[i + 2]);
}

void load_snapshot(Db *db, const StoredRelease *release, Snapshot *snapshot) {
    snapshot->release = release->listed.release;
    load_gaps(db, release, snapshot);
    AUTO_VEC MemberVec members = {0};
    AUTO(rows_close) Rows rows = SQL_QUERY(
        db,
        "SELECT (SELECT text FROM names WHERE id = name), space,"
        " (SELECT text FROM names WHERE id = scope),"
        " (SELECT bytes FROM contents WHERE id = signature) FROM spans WHERE series = ?1"
        " AND +since IN (SELECT id FROM releases WHERE series = ?1 AND position <= ?2)"
        " AND until NOT IN (SELECT id FROM releases WHERE series = ?1 AND position <= ?2)",
        SQL_INT(release->series), SQL_INT(release->position));
    while (rows_next(&rows)) {
        Entity entity = span_entity(&rows, &members);
        snapshot_add(snapshot, &entity);
    }
    if (snapshot->entities.count != release->listed.entities)
        db_fail(db, "%s %s is damaged", snapshot->release.package, snapshot->release.version);
    snapshot_finish(snapshot);
    lines_load(db, release->id, snapshot);
}

const Snapshot *snapshot_cache_get(SnapshotCache *cache, Db *db, const StoredRelease *release) {
    if (release->id == cache->added_id)
        return cache->added;
    if (cache->ids[cache->last_used] != release->id)
        cache->last_used = !cache->last_used;
    Snapshot *snapshot = &cache->loaded[cache->last_used];
    if (cache->ids[cache->last_used] != release->id) {
        cache->ids[cache->last_used] = release->id;
        snapshot_free(snapshot);
        load_snapshot(db, release, snapshot);
    }
    return snapshot;
}

void snapshot_cache_free(SnapshotCache *cache) {
    for (size_t i = 0; i < COUNT_OF(cache->loaded); i++)
        snapshot_free(&cache->loaded[i]);
}

static Error *ask_for_variant(const ReleaseVec *candidates) {
    AUTO(text_free) Text choices = {0};
    FOR_EACH (candidate, *candidates) {
        const Release *release = &(*candidate)->listed.release;
        text_printf(&choices, " %s@%s/%s", release->package, release->version, release->variant);
    }
    return error_new("several variants are stored; name one of%s", text_string(&choices));
}

Error *db_load(Db *db, Str package, Str version, Str variant, Snapshot *snapshot) {
    AUTO(catalog_free) Catalog catalog = {0};
    AUTO_VEC ReleaseVec candidates = {0};
    catalog_read(db, package, &catalog);
    TRY(catalog_select(db, &catalog, (Selection){package, version, variant}, &candidates));
    if (candidates.count != 1)
        return ask_for_variant(&candidates);
    load_snapshot(db, candidates.items[0], snapshot);
    return db->error;
}
