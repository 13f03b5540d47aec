/* Adding and removing releases. Each is one transaction. */
#include "db/store.h"

#include "db/comparisons.h"
#include "db/lines.h"
#include "db/pool.h"
#include "db/release_rows.h"
#include "db/requirements.h"
#include "db/spans.h"
#include "db/tracking.h"
#include "db/unfinished.h"
#include "signatures/model/downgrade.h"

#include <string.h>

static void delete_releases(Db *db, Catalog *catalog, const ReleaseVec *releases) {
    AUTO_VEC VEC(RowId) ids = {0}; /* the pointers do not survive a change to the catalog */
    FOR_EACH (release, *releases)
        VEC_PUSH(&ids, (*release)->id);
    while (ids.count)
        release_delete(db, catalog, ids.items[--ids.count]);
}

/* Moves later releases up by one, and returns the position that is then free. */
static int64_t make_room(Db *db, const Catalog *catalog, const Release *release) {
    int64_t position = 0;
    FOR_EACH (stored, catalog->releases)
        if (release_order(&stored->listed.release, release) < 0)
            position = stored->position + 1;
    SQL_RUN(db,
            "UPDATE releases SET position = position + 1 WHERE position >= ?"
            " AND series IN (SELECT id FROM series WHERE package = ?)",
            SQL_INT(position), SQL_TEXT(release->package));
    return position;
}

static void insert_release(Db *db, Catalog *catalog, SnapshotCache *cache) {
    static const Snapshot nothing;
    int64_t position = make_room(db, catalog, &cache->added->release);
    cache->added_id = release_row_insert(db, cache->added, api_entity_count(cache->added),
                                         &cache->fingerprints.release, position);
    catalog_read(db, cache->added->release.package, catalog);
    const StoredRelease *release = catalog_release(catalog, cache->added_id);
    if (!release)
        return;
    const StoredRelease *previous = catalog_neighbour(catalog, release, -1);
    spans_insert(db, catalog, release,
                 previous ? snapshot_cache_get(cache, db, previous) : &nothing, cache->added,
                 &cache->fingerprints);
    lines_store(db, release->id, cache->added);
    tracking_note_stored(db, &release->listed.release);
}

/* The stored releases that a history would show under the same version. */
static void find_same_version(const Catalog *catalog, const Release *release,
                              ReleaseVec *existing) {
    FOR_EACH (stored, catalog->releases)
        if (releases_clash(&stored->listed.release, release))
            VEC_PUSH(existing, stored);
}

static bool has_digest(Db *db, const StoredRelease *release, const Digest *digest) {
    return SQL_NUMBER(db, "SELECT digest = ? FROM releases WHERE id = ?",
                      SQL_BLOB(digest, sizeof *digest), SQL_INT(release->id));
}

/* The same content may have several origins and dates. Keep the least, so that order is
 * irrelevant. */
static void merge_provenance(Db *db, RowId id, const Release *release) {
    SQL_RUN(db, "UPDATE releases SET origin = ?1 WHERE id = ?2 AND ifnull(?1 < origin, ?1 NOTNULL)",
            SQL_TEXT(release->origin), SQL_INT(id));
    SQL_RUN(db, "UPDATE releases SET date = ?1 WHERE id = ?2 AND ifnull(?1 < date, ?1 NOTNULL)",
            SQL_TEXT(release->date), SQL_INT(id));
}

bool store_is_intact(Db *db, const StoredRelease *release, const Snapshot *loaded) {
    AUTO(fingerprints_free) Fingerprints fingerprints = fingerprints_of(loaded);
    return has_digest(db, release, &fingerprints.release);
}

static Digest digest_as_of(const Snapshot *snapshot, unsigned extractor) {
    AUTO(snapshot_free) Snapshot copy = {0};
    AUTO(fingerprints_free) Fingerprints fingerprints =
        fingerprints_of(snapshot_as_of(snapshot, extractor, &copy));
    return fingerprints.release;
}

/* Whether another extractor read the same release, and the two agree on what both collect. */
static bool differs_by_extractor(Db *db, const StoredRelease *stored, const Snapshot *added) {
    unsigned theirs = stored->listed.release.extractor, ours = added->release.extractor;
    if (theirs == ours)
        return false;
    AUTO(snapshot_free) Snapshot loaded = {0};
    load_snapshot(db, stored, &loaded);
    unsigned older = theirs < ours ? theirs : ours;
    Digest before = digest_as_of(&loaded, older), after = digest_as_of(added, older);
    return memcmp(&before, &after, sizeof before) == 0;
}

/* Keeps whichever copy of the same release was read by the later extractor. A provisional reading
 * may be of a stand-in, so its origin does not count beside a finished one's. */
static void keep_fuller(Db *db, Catalog *catalog, SnapshotCache *cache,
                        const StoredRelease *stored) {
    Release other = stored->listed.release;
    const Release *added = &cache->added->release;
    bool are_alike = release_is_provisional(&other) == release_is_provisional(added);
    if (other.extractor < added->extractor || (!are_alike && release_is_provisional(&other))) {
        ReleaseRequirements required = requirements_load(db, stored->id, &db->arena);
        release_delete(db, catalog, stored->id);
        insert_release(db, catalog, cache);
        requirements_store(db, cache->added_id, &required, true);
        if (are_alike)
            merge_provenance(db, cache->added_id, &other);
    } else {
        cache->added_id = stored->id;
        if (are_alike)
            merge_provenance(db, cache->added_id, added);
    }
    unfinished_store(db, cache->added_id, other.unfinished & added->unfinished);
}

static bool completes(const Release *release, const ReleaseVec *existing) {
    FOR_EACH (stored, *existing)
        if (!release_may_replace(release, &(*stored)->listed.release))
            return false;
    return true;
}

/* Whether it is only a part of a stored release, as when shards that overlap are merged. */
static bool is_part_of(const Release *release, const Release *stored) {
    return release_is_provisional(release) && !(release->evidence & ~stored->evidence) &&
           !(stored->unfinished & ~release->unfinished) &&
           stored->unfinished != release->unfinished;
}

StoreAction store_release(Db *db, Catalog *catalog, SnapshotCache *cache, bool replace) {
    const Release *release = &cache->added->release;
    AUTO_VEC ReleaseVec existing = {0};
    catalog_read(db, release->package, catalog);
    find_same_version(catalog, release, &existing);
    if (existing.count && (has_digest(db, existing.items[0], &cache->fingerprints.release) ||
                           differs_by_extractor(db, existing.items[0], cache->added))) {
        keep_fuller(db, catalog, cache, existing.items[0]);
        requirements_store(db, cache->added_id, &cache->added->requirements, replace);
        return STORE_UNCHANGED;
    }
    if (existing.count && !replace && is_part_of(release, &existing.items[0]->listed.release)) {
        cache->added_id = existing.items[0]->id;
        return STORE_UNCHANGED;
    }
    if (!replace && !completes(release, &existing)) {
        db_fail(db, "%s %s is already stored with other content; --replace overwrites it",
                release->package, release->version);
        return STORE_UNCHANGED;
    }
    delete_releases(db, catalog, &existing);
    insert_release(db, catalog, cache);
    requirements_store(db, cache->added_id, &cache->added->requirements, true);
    return existing.count ? STORE_REPLACED : STORE_ADDED;
}

Error *db_add(Db *db, const Snapshot *snapshot, bool replace, Receipt *receipt) {
    *receipt =
        (Receipt){.stored = {snapshot->release, api_entity_count(snapshot), snapshot->gaps.count}};
    AUTO(catalog_free) Catalog catalog = {0};
    AUTO(snapshot_cache_free) SnapshotCache cache = snapshot_cache_adding(snapshot);
    sql_begin_write(db);
    receipt->action = store_release(db, &catalog, &cache, replace);
    comparisons_update(db, &catalog, &cache);
    comparisons_summarize(db, &catalog, cache.added_id, receipt);
    if (receipt->action == STORE_REPLACED)
        pool_sweep(db);
    return sql_commit(db);
}

Error *db_remove(Db *db, Selection selection, Listing *removed) {
    AUTO(catalog_free) Catalog catalog = {0};
    AUTO(snapshot_cache_free) SnapshotCache cache = {0};
    AUTO_VEC ReleaseVec selected = {0};
    AUTO_VEC ReleaseVec doomed = {0};
    sql_begin_write(db);
    catalog_read(db, selection.package, &catalog);
    if (!selection.version && !selection.variant && tracking_forget(db, selection.package) &&
        !catalog.releases.count)
        return sql_commit(db);
    db->error = catalog_select(db, &catalog, selection, &selected);
    FOR_EACH (release, selected) {
        /* Removing one variant leaves the releases that it shares with the others. */
        if (selection.variant && !(*release)->listed.release.variant)
            continue;
        VEC_PUSH(&doomed, *release);
        VEC_PUSH(removed, (*release)->listed);
    }
    if (!doomed.count)
        db_fail(db, "what is selected belongs to every variant; remove it without naming one");
    delete_releases(db, &catalog, &doomed);
    comparisons_update(db, &catalog, &cache);
    pool_sweep(db);
    return sql_commit(db);
}
