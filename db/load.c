#include "db/load.h"

#include "db/columns.h"
#include "db/lines.h"
#include "db/requirements.h"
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

#define SO_FAR "(SELECT id FROM releases WHERE series = ?1 AND position <= ?2)"
#define SPANS_OF_RELEASE                                                                           \
    " FROM spans WHERE series = ?1 AND until NOT IN " SO_FAR " AND +since IN " SO_FAR

void load_heading(Db *db, const StoredRelease *release, Snapshot *snapshot) {
    snapshot->release = release->listed.release;
    snapshot->requirements = requirements_load(db, release->id, &snapshot->arena);
    load_gaps(db, release, snapshot);
}

static void finish_loading(Db *db, const StoredRelease *release, Snapshot *snapshot) {
    load_heading(db, release, snapshot);
    if (api_entity_count(snapshot) != release->listed.entities)
        db_fail(db, "%s %s is damaged", snapshot->release.package, snapshot->release.version);
    snapshot_finish(snapshot);
    lines_load(db, release->id, snapshot);
}

void load_snapshot(Db *db, const StoredRelease *release, Snapshot *snapshot) {
    AUTO(rows_close) Rows rows = SQL_QUERY(db, "SELECT " SPAN_ENTITY SPANS_OF_RELEASE,
                                           SQL_INT(release->series), SQL_INT(release->position));
    AUTO_VEC MemberVec members = {0};
    while (rows_next(&rows)) {
        Entity entity = span_entity(&rows, &members);
        snapshot_add(snapshot, &entity);
    }
    finish_loading(db, release, snapshot);
}

/* Sets `is_shared` for each added entity that `release` has too, and loads the rest into
 * `others`. */
static void sort_out_spans(Db *db, const StoredRelease *release, const Fingerprints *added,
                           bool *is_shared, Snapshot *others) {
    AUTO(map_free) Map indices = {0};
    AUTO_VEC MemberVec members = {0};
    for (size_t i = 0; i < added->entities.count; i++)
        map_slot(&indices, (uintptr_t)added->entities.items[i])->number = i;
    AUTO(rows_close) Rows spans =
        SQL_QUERY(db, "SELECT " SPAN_ENTITY ", fingerprint" SPANS_OF_RELEASE,
                  SQL_INT(release->series), SQL_INT(release->position));
    while (rows_next(&spans)) {
        Fingerprint fingerprint = (Fingerprint)row_number(&spans, 6);
        const MapValue *index = map_find(&indices, (uintptr_t)fingerprint);
        if (index && added->entities.items[index->number] == fingerprint) {
            is_shared[index->number] = true;
            continue;
        }
        Entity entity = span_entity(&spans, &members);
        snapshot_add(others, &entity);
    }
    snapshot_finish(others);
}

/* Like load_snapshot, but merges in shared entities from `cache->added` instead of parsing them. */
static void load_beside_added(Db *db, const StoredRelease *release, const SnapshotCache *cache,
                              Snapshot *snapshot) {
    const Snapshot *added = cache->added;
    AUTO_FREE bool *is_shared = memory_zeroed(added->entities.count + 1, sizeof *is_shared);
    AUTO(snapshot_free) Snapshot others = {0};
    sort_out_spans(db, release, &cache->fingerprints, is_shared, &others);
    size_t next = 0;
    FOR_EACH (entity, added->entities) {
        if (!is_shared[entity - added->entities.items])
            continue;
        while (next < others.entities.count &&
               entity_compare_keys(&others.entities.items[next], entity) < 0)
            snapshot_add(snapshot, &others.entities.items[next++]);
        VEC_PUSH(&snapshot->entities, *entity);
        VEC_LAST(snapshot->entities).line = 0;
    }
    while (next < others.entities.count)
        snapshot_add(snapshot, &others.entities.items[next++]);
    finish_loading(db, release, snapshot);
}

SnapshotCache snapshot_cache_adding(const Snapshot *added) {
    return (SnapshotCache){.added = added, .fingerprints = fingerprints_of(added)};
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
        if (cache->added)
            load_beside_added(db, release, cache, snapshot);
        else
            load_snapshot(db, release, snapshot);
    }
    return snapshot;
}

void snapshot_cache_free(SnapshotCache *cache) {
    for (size_t i = 0; i < COUNT_OF(cache->loaded); i++)
        snapshot_free(&cache->loaded[i]);
    fingerprints_free(&cache->fingerprints);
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
