/* Checking a database, from SQLite's pages up to the comparisons. */
#include "db/comparisons.h"
#include "db/names.h"
#include "db/store.h"

#define POSITION(release) "(SELECT position FROM releases WHERE id = " release ")"
#define IN_SERIES(release)                                                                         \
    "EXISTS (SELECT 1 FROM releases r WHERE id = " release " AND r.series = spans.series)"

static const struct {
    const char *rows; /* describes the offending rows */
    const char *count;
} invariants[] = {
    {"releases without a package",
     "SELECT count(*) FROM releases WHERE series NOT IN (SELECT id FROM series)"},
    {"spans that start or end at no release", "SELECT count(*) FROM spans WHERE NOT " IN_SERIES(
                                                  "since") " OR until AND NOT " IN_SERIES("until")},
    {"spans that end before they start",
     "SELECT count(*) FROM spans WHERE " POSITION("until") " <= " POSITION("since")},
    {"spans without a name or signature",
     "SELECT count(*) FROM spans WHERE name NOT IN (SELECT id FROM names)"
     " OR signature NOT IN (SELECT id FROM contents)"},
    {"spans that overlap",
     "SELECT count(*) FROM spans a JOIN spans b USING (series, name, space, scope)"
     " WHERE " POSITION("a.since") " < " POSITION("b.since") " AND (a.until = 0 OR " POSITION(
         "b.since") " < " POSITION("a.until") ")"},
    {"comparisons of releases that are not stored",
     "SELECT count(*) FROM comparisons WHERE older NOT IN (SELECT id FROM releases)"
     " OR newer NOT IN (SELECT id FROM releases)"},
    {"changes without a comparison or name",
     "SELECT count(*) FROM changes WHERE comparison NOT IN (SELECT id FROM comparisons)"
     " OR name NOT IN (SELECT id FROM names) OR type NOT IN (SELECT id FROM change_types)"},
    {"changes without their texts",
     "WITH stored AS (SELECT id FROM contents UNION ALL SELECT 0) SELECT count(*) FROM changes"
     " WHERE NOT (abs(old_text) IN stored AND abs(new_text) IN stored AND member IN stored"
     " AND hint IN stored)"},
    {"texts with a missing piece", "SELECT count(*) FROM contents c, json_each(c.pieces)"
                                   " WHERE value NOT IN (SELECT id FROM contents)"},
    {"requirements with a missing piece",
     "SELECT count(*) FROM requirements, json_each(pieces)"
     " WHERE value AND value NOT IN (SELECT id FROM contents)"},
    {"names that queries would not find",
     "SELECT count(*) FROM names WHERE id NOT IN (SELECT id FROM name_hashes)"
     " OR prefix AND prefix NOT IN (SELECT id FROM prefixes)"},
    {"spans that queries would not find",
     "SELECT count(*) FROM spans WHERE NOT EXISTS"
     " (SELECT 1 FROM name_series WHERE block = " NAME_BLOCK("name") " AND series = spans.series)"},
};

/* Moves the sticky error into `problems`, so that checking can continue. */
static void note_failure(Db *db, const char *subject, StrVec *problems) {
    if (db->error)
        VEC_PUSH(problems, str_format("%s: %s", subject, db->error->message));
    db->error = NULL;
}

static void check_pages(Db *db, StrVec *problems) {
    AUTO(rows_close) Rows rows = SQL_QUERY(db, "PRAGMA integrity_check(10)");
    while (rows_next(&rows))
        if (!str_equal(row_bytes(&rows, 0), "ok"))
            VEC_PUSH(problems, str_format("SQLite: %s", row_bytes(&rows, 0)));
    note_failure(db, "SQLite", problems);
}

static void check_invariants(Db *db, StrVec *problems) {
    for (size_t i = 0; i < COUNT_OF(invariants); i++) {
        long long count = SQL_NUMBER(db, invariants[i].count);
        if (count)
            VEC_PUSH(problems, str_format("%s: %lld", invariants[i].rows, count));
        note_failure(db, invariants[i].rows, problems);
    }
}

static void check_release(Db *db, const StoredRelease *stored, StrVec *problems) {
    AUTO(snapshot_free) Snapshot snapshot = {0};
    load_snapshot(db, stored, &snapshot);
    const Release *release = &stored->listed.release;
    Str title = str_format("%s@%s%s%s", release->package, release->version,
                           release->variant ? "/" : "", release->variant ? release->variant : "");
    if (!store_is_intact(db, stored, &snapshot) && !db->error)
        VEC_PUSH(problems, str_format("%s: its content does not match its digest", title));
    note_failure(db, title, problems);
}

void db_verify(Db *db, Verification *verification) {
    StrVec *problems = &verification->problems;
    check_pages(db, problems);
    if (problems->count)
        return; /* further checks are meaningless on a corrupt file */
    check_invariants(db, problems);
    AUTO(catalog_free) Catalog catalog = {0};
    catalog_read(db, NULL, &catalog);
    note_failure(db, "releases", problems);
    verification->releases = catalog.releases.count;
    FOR_EACH (release, catalog.releases)
        check_release(db, release, problems);
    if (!problems->count)
        comparisons_verify(db, &catalog, verification);
    note_failure(db, "comparisons", problems);
}
