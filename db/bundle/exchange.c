#include "db/bundle/exchange.h"

#include "db/bundle/format.h"
#include "db/comparisons.h"
#include "db/pool.h"
#include "db/release_rows.h"
#include "db/tracking.h"

static bool allows_names(Str package, Str version, Str variant) {
    return bundle_allows_name(package) && bundle_allows_name(version) &&
           (!variant || bundle_allows_name(variant));
}

static void export_missing(Db *db, Selection selection, Bundle *bundle) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db,
                  "SELECT version, variant, reason FROM missing"
                  " WHERE package = ? AND ifnull(variant = ?, 1) ORDER BY 1, 2",
                  SQL_TEXT(selection.package), SQL_TEXT(selection.variant));
    while (rows_next(&rows)) {
        BundleMissing missing = {str_intern(row_bytes(&rows, 0)), str_intern(row_bytes(&rows, 1)),
                                 row_str(&rows, 2)};
        if (allows_names(selection.package, missing.version,
                         *missing.variant ? missing.variant : NULL))
            VEC_PUSH(&bundle->missing, missing);
    }
}

Error *db_export(Db *db, Selection selection, Bundle *bundle, Listing *left_out) {
    AUTO(catalog_free) Catalog catalog = {0};
    AUTO_VEC ReleaseVec chosen = {0};
    catalog_read(db, selection.package, &catalog);
    FOR_EACH (stored, catalog.releases) {
        const Release *release = &stored->listed.release;
        if (!variants_overlap(release->variant, selection.variant))
            continue;
        if (allows_names(release->package, release->version, release->variant))
            VEC_PUSH(&chosen, stored);
        else
            VEC_PUSH(left_out, stored->listed);
    }
    bundle_load(db, &catalog, &chosen, bundle);
    export_missing(db, selection, bundle);
    return db->error;
}

bool db_has_imported(Db *db, Str package, Str checksum) {
    return SQL_NUMBER(db,
                      "SELECT 1 FROM imports WHERE package = ?1 AND checksum = ?2"
                      " AND length(digests) = (SELECT total(length(digest)) FROM releases"
                      " JOIN series ON series.id = series"
                      " WHERE series.package = ?1 AND instr(digests, digest))",
                      SQL_TEXT(package), SQL_TEXT(checksum));
}

static void note_import(Db *db, Str package, BundleSource source) {
    AUTO(catalog_free) Catalog catalog = {0};
    AUTO(text_free) Text digests = {0};
    catalog_read(db, package, &catalog);
    FOR_EACH (release, catalog.releases) {
        Digest digest = release_digest(db, release->id);
        text_add_n(&digests, (const char *)&digest, sizeof digest);
    }
    SQL_RUN(db, "INSERT OR REPLACE INTO imports VALUES(?, ?, ?, ?)", SQL_TEXT(package),
            SQL_TEXT(source.location), SQL_TEXT(source.checksum),
            SQL_BLOB(text_string(&digests), digests.length));
}

/* The user's own record of a missing version stays as it is. */
static void import_missing(Db *db, const Bundle *bundle) {
    FOR_EACH (missing, bundle->missing)
        if (!SQL_NUMBER(
                db, "SELECT 1 FROM missing WHERE package = ? AND version = ? AND variant = ?",
                SQL_TEXT(bundle->package), SQL_TEXT(missing->version), SQL_TEXT(missing->variant)))
            tracking_note_missing(db,
                                  (Selection){bundle->package, missing->version, missing->variant},
                                  missing->reason);
}

/* Whether the release has more than each stored one that is in its way. */
static bool supersedes_all(const Release *release, const Catalog *catalog) {
    FOR_EACH (row, catalog->releases) {
        const Release *stored = &row->listed.release;
        if (releases_clash(release, stored) &&
            (!release_may_replace(release, stored) ||
             (release_is_provisional(release) && release->evidence == stored->evidence)))
            return false;
    }
    return true;
}

/* Deletes the provisional releases of which the bundle has more. Returns whether there were any. */
static bool delete_superseded(Db *db, const Bundle *bundle) {
    AUTO(catalog_free) Catalog catalog = {0};
    catalog_read(db, bundle->package, &catalog);
    size_t before = catalog.releases.count;
    FOR_EACH (offered, bundle->releases) {
        const Release *release = &offered->heading.release;
        const StoredRelease *stored;
        while (supersedes_all(release, &catalog) && (stored = catalog_find(&catalog, release)))
            release_delete(db, &catalog, stored->id);
    }
    return catalog.releases.count != before;
}

Error *db_import(Db *db, const Bundle *bundle, BundleSource source, size_t *added) {
    sql_begin_write(db);
    bool replaces = delete_superseded(db, bundle);
    *added = bundle_store(db, bundle);
    if (*added)
        comparisons_update_package(db, bundle->package);
    if (replaces)
        pool_sweep(db);
    import_missing(db, bundle);
    note_import(db, bundle->package, source);
    return sql_commit(db);
}
