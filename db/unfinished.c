#include "db/unfinished.h"

#include "db/columns.h"

#define DIGEST "(SELECT digest FROM releases WHERE id = ?1)"

void unfinished_store(Db *db, RowId release, unsigned evidence) {
    if (evidence) {
        SQL_RUN(db, "INSERT OR REPLACE INTO unfinished VALUES(" DIGEST ", ?2)", SQL_INT(release),
                SQL_TEXT(words_from_bits(evidence_names, evidence)));
    } else {
        SQL_RUN(db, "DELETE FROM unfinished WHERE digest = " DIGEST, SQL_INT(release));
    }
}

void unfinished_load(Db *db, Catalog *catalog) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT id, unfinished.evidence FROM releases JOIN unfinished USING(digest)"
                      " WHERE EXISTS (SELECT 1 FROM unfinished)");
    while (rows_next(&rows)) {
        const StoredRelease *release = catalog_release(catalog, row_number(&rows, 0));
        if (release)
            catalog->releases.items[release - catalog->releases.items].listed.release.unfinished =
                (unsigned)bits_from_words(evidence_names, EVIDENCE_COUNT, row_bytes(&rows, 1));
    }
}
