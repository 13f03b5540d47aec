#include "db/tracking.h"

#include "db/columns.h"
#include "signatures/versions/version.h"

void tracking_save(Db *db, const Tracked *tracked) {
    AUTO(text_free) Text arguments = {0};
    FOR_EACH (argument, tracked->arguments)
        pack_string(&arguments, *argument);
    SQL_RUN(db, "INSERT OR REPLACE INTO tracked VALUES(?, ?, ?)", SQL_TEXT(tracked->package),
            SQL_TEXT(tracked->source), SQL_BLOB(arguments.bytes, arguments.length));
}

void tracking_note_missing(Db *db, Selection release, Str reason) {
    SQL_RUN(db,
            "INSERT INTO missing SELECT ?1, ?2, ?3, ?4 WHERE NOT EXISTS (SELECT 1 FROM releases"
            " JOIN series ON series.id = series"
            " WHERE package = ?1 AND version = ?2 AND ifnull(variant = ?3, 1))"
            " ON CONFLICT(package, version, variant) DO UPDATE SET reason = ?4 WHERE ?4 NOTNULL",
            SQL_TEXT(release.package), SQL_TEXT(release.version), SQL_TEXT(release.variant),
            SQL_TEXT(reason));
}

void tracking_note_stored(Db *db, const Release *release) {
    SQL_RUN(db, "DELETE FROM missing WHERE package = ? AND version = ? AND ifnull(variant = ?, 1)",
            SQL_TEXT(release->package), SQL_TEXT(release->version), SQL_TEXT(release->variant));
}

bool tracking_forget(Db *db, Str package) {
    int before = sqlite3_total_changes(db->handle);
    SQL_RUN(db, "DELETE FROM tracked WHERE package = ?", SQL_TEXT(package));
    SQL_RUN(db, "DELETE FROM missing WHERE package = ?", SQL_TEXT(package));
    return sqlite3_total_changes(db->handle) != before;
}

Error *db_track_save(Db *db, const Tracked *tracked) {
    sql_begin_write(db);
    tracking_save(db, tracked);
    return sql_commit(db);
}

Error *db_tracked(Db *db, TrackedVec *tracked) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT package, source, arguments FROM tracked ORDER BY 1, 2");
    while (rows_next(&rows))
        VEC_PUSH(tracked, (Tracked){row_str(&rows, 0), row_str(&rows, 1),
                                    row_strings(&rows, 2, &db->arena)});
    return db->error;
}

Error *db_note_missing(Db *db, Selection release, Str reason) {
    sql_begin_write(db);
    tracking_note_missing(db, release, reason);
    return sql_commit(db);
}

static int compare_missing(const void *left_slot, const void *right_slot) {
    const Missing *left = left_slot, *right = right_slot;
    return version_compare(left->version, right->version);
}

Error *db_missing(Db *db, Str package, Str variant, MissingVec *missing) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db,
                  "SELECT version, min(reason) FROM missing"
                  " WHERE package = ? AND ifnull(variant = ?, 1) GROUP BY version",
                  SQL_TEXT(package), SQL_TEXT(variant));
    while (rows_next(&rows))
        VEC_PUSH(missing, (Missing){str_intern(row_bytes(&rows, 0)), row_str(&rows, 1)});
    VEC_SORT(missing, compare_missing);
    return db->error;
}
