#include "db/comparisons.h"

#include "db/changes.h"
#include "db/pool.h"
#include "signatures/diff/diff.h"

typedef struct Pair {
    const StoredRelease *old, *new;
} Pair;

typedef VEC(Pair) PairVec;

static void drop(Db *db, const RowIdVec *comparisons) {
    FOR_EACH (id, *comparisons) {
        SQL_RUN(db, "DELETE FROM changes WHERE comparison = ?", SQL_INT(*id));
        SQL_RUN(db, "DELETE FROM comparisons WHERE id = ?", SQL_INT(*id));
    }
}

static RowId find_comparison(Db *db, Pair pair) {
    return SQL_NUMBER(
        db, "SELECT id FROM comparisons WHERE older = ? AND newer = ? AND diff_version = ?",
        SQL_INT(pair.old->id), SQL_INT(pair.new->id), SQL_INT(DIFF_VERSION));
}

static void store(Db *db, Pair pair, const ChangeVec *changes) {
    RowId id = SQL_INSERT(db, "INSERT INTO comparisons(older, newer, diff_version) VALUES(?, ?, ?)",
                          SQL_INT(pair.old->id), SQL_INT(pair.new->id), SQL_INT(DIFF_VERSION));
    changes_store(db, id, changes);
}

static void compare(Db *db, Pair pair, SnapshotCache *cache) {
    const Snapshot *before = snapshot_cache_get(cache, db, pair.old);
    const Snapshot *after = snapshot_cache_get(cache, db, pair.new);
    if (db->error)
        return;
    AUTO(diff_free) Diff diff = {0};
    diff_snapshots(before, after, &diff);
    store(db, pair, &diff.changes);
}

static void add_needed_pairs(const CatalogHistory *history, PairVec *pairs) {
    for (size_t i = 0; i < history->releases.count; i++) {
        const StoredRelease *new = history->releases.items[i];
        for (unsigned evidence = 1; evidence <= EVIDENCE_ALL; evidence <<= 1) {
            const StoredRelease *old =
                release_has(new, evidence) ? history_previous(history, i, evidence) : NULL;
            if (old)
                VEC_PUSH(pairs, (Pair){old, new});
        }
    }
}

static void drop_needless(Db *db, const Catalog *catalog, const PairVec *pairs) {
    AUTO(map_free) Map needed = {0};
    FOR_EACH (pair, *pairs) {
        RowId id = find_comparison(db, *pair);
        if (id)
            map_slot(&needed, (uintptr_t)id);
    }
    AUTO_VEC RowIdVec needless = {0};
    AUTO(rows_close) Rows rows = SQL_QUERY(db, "SELECT id, newer FROM comparisons");
    while (rows_next(&rows))
        if (catalog_release(catalog, row_number(&rows, 1)) &&
            !map_find(&needed, (uintptr_t)row_number(&rows, 0)))
            VEC_PUSH(&needless, row_number(&rows, 0));
    drop(db, &needless);
}

size_t comparisons_update(Db *db, const Catalog *catalog, SnapshotCache *cache) {
    AUTO_VEC PairVec pairs = {0};
    FOR_EACH (history, catalog->histories)
        add_needed_pairs(history, &pairs);
    drop_needless(db, catalog, &pairs); /* first, so that new rows reuse the freed pages */
    size_t made = 0;
    FOR_EACH (pair, pairs) {
        if (find_comparison(db, *pair))
            continue;
        compare(db, *pair, cache);
        made++;
    }
    return made;
}

void comparisons_update_package(Db *db, Str package) {
    AUTO(catalog_free) Catalog catalog = {0};
    AUTO(snapshot_cache_free) SnapshotCache cache = {0};
    catalog_read(db, package, &catalog);
    comparisons_update(db, &catalog, &cache);
}

void comparisons_adopt(Db *db, const Catalog *catalog, KnownChanges *find, void *context) {
    AUTO_VEC PairVec pairs = {0};
    FOR_EACH (history, catalog->histories)
        add_needed_pairs(history, &pairs);
    FOR_EACH (pair, pairs) {
        const ChangeVec *changes = find(context, pair->old->id, pair->new->id);
        if (changes && !find_comparison(db, *pair))
            store(db, *pair, changes);
    }
}

static void drop_unreadable(Db *db) {
    AUTO_VEC RowIdVec unreadable = {0};
    AUTO(rows_close) Rows rows = SQL_QUERY(db, "SELECT id FROM comparisons");
    while (rows_next(&rows))
        if (!changes_are_known(db, row_number(&rows, 0)))
            VEC_PUSH(&unreadable, row_number(&rows, 0));
    drop(db, &unreadable);
}

Error *db_refresh(Db *db, size_t *redone) {
    AUTO(catalog_free) Catalog catalog = {0};
    AUTO(snapshot_cache_free) SnapshotCache cache = {0};
    sql_begin_write(db);
    drop_unreadable(db);
    catalog_read(db, NULL, &catalog);
    *redone = comparisons_update(db, &catalog, &cache);
    if (*redone)
        pool_sweep(db);
    return sql_commit(db);
}

bool comparisons_are_stale(Db *db, Str package) {
    return SQL_NUMBER(
        db,
        "SELECT 1 FROM series CROSS JOIN releases ON series = series.id"
        " CROSS JOIN comparisons ON older = releases.id WHERE package = ? AND diff_version <> ?",
        SQL_TEXT(package), SQL_INT(DIFF_VERSION));
}

/* Whether the pair was compared with another DIFF_VERSION. No release of sigtrail writes 0. */
static bool is_stale(Db *db, Pair pair) {
    return SQL_NUMBER(
        db,
        "SELECT 1 FROM comparisons WHERE older = ? AND newer = ? AND diff_version NOT IN (0, ?)",
        SQL_INT(pair.old->id), SQL_INT(pair.new->id), SQL_INT(DIFF_VERSION));
}

static bool is_complete(Db *db, RowId comparison, Pair pair, SnapshotCache *cache) {
    const Snapshot *before = snapshot_cache_get(cache, db, pair.old);
    const Snapshot *after = snapshot_cache_get(cache, db, pair.new);
    AUTO(diff_free) Diff diff = {0};
    diff_snapshots(before, after, &diff);
    return (size_t)SQL_NUMBER(db, "SELECT count(*) FROM changes WHERE comparison = ?",
                              SQL_INT(comparison)) == diff.changes.count;
}

void comparisons_verify(Db *db, const Catalog *catalog, Verification *verification) {
    StrVec *problems = &verification->problems;
    AUTO(snapshot_cache_free) SnapshotCache cache = {0};
    AUTO(map_free) Map seen = {0};
    AUTO_VEC PairVec pairs = {0};
    FOR_EACH (history, catalog->histories)
        add_needed_pairs(history, &pairs);
    FOR_EACH (pair, pairs) {
        Str title = str_format("%s %s → %s", pair->new->listed.release.package,
                               release_version(pair->old), release_version(pair->new));
        RowId id = find_comparison(db, *pair);
        if (!map_add(&seen, str_format("%s %lld", title, (long long)id)))
            continue;
        if (id ? !changes_are_known(db, id) : is_stale(db, *pair))
            verification->stale++;
        else if (!id)
            VEC_PUSH(problems, str_format("%s: the comparison is missing or out of date", title));
        else if (!is_complete(db, id, *pair, &cache))
            VEC_PUSH(problems,
                     str_format("%s: the stored changes are not those of the releases", title));
    }
}

void comparisons_forget(Db *db, RowId release) {
    AUTO_VEC RowIdVec involved = {0};
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT id FROM comparisons WHERE ? IN (older, newer)", SQL_INT(release));
    while (rows_next(&rows))
        VEC_PUSH(&involved, row_number(&rows, 0));
    drop(db, &involved);
}

void comparisons_summarize(Db *db, const Catalog *catalog, RowId release, Receipt *receipt) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db,
                  "SELECT comparisons.id, older, newer FROM comparisons"
                  " JOIN releases o ON o.id = older JOIN releases n ON n.id = newer"
                  " WHERE ?1 IN (older, newer) ORDER BY older = ?1, n.position - o.position",
                  SQL_INT(release));
    if (!rows_next(&rows))
        return;
    const StoredRelease *old = catalog_release(catalog, row_number(&rows, 1));
    const StoredRelease *new = catalog_release(catalog, row_number(&rows, 2));
    if (!old || !new)
        return;
    receipt->old_version = release_version(old);
    receipt->new_version = release_version(new);
    receipt->reading = reading_differences(&old->listed.release, &new->listed.release);
    changes_count(db, row_number(&rows, 0), receipt->changes);
}
