#include "db/requirements.h"

#include "db/columns.h"
#include "signatures/versions/package_name.h"

#define DIGEST "(SELECT digest FROM releases WHERE id = ?1)"

void requirements_store(Db *db, RowId release, const ReleaseRequirements *requirements,
                        bool replace) {
    if (!requirements->ecosystem)
        return;
    AUTO(text_free) Text packed = {0};
    pack_string(&packed, requirements->ecosystem);
    pack_string(&packed, requirements->python);
    FOR_EACH (item, requirements->items)
        pack_string(&packed, *item);
    SQL_RUN(db,
            "INSERT INTO requirements VALUES(" DIGEST ", ?2)"
            " ON CONFLICT(digest) DO UPDATE SET list = ?2 WHERE ?3 OR ?2 < list",
            SQL_INT(release), SQL_BLOB(packed.bytes, packed.length), SQL_INT(replace));
}

ReleaseRequirements requirements_load(Db *db, RowId release, Arena *arena) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT list FROM requirements WHERE digest = " DIGEST, SQL_INT(release));
    StrList words = rows_next(&rows) ? row_strings(&rows, 0, arena) : (StrList){0};
    if (words.count < 2 || !words.items[0])
        return (ReleaseRequirements){0};
    StrList items = {words.items + 2, words.count - 2};
    FOR_EACH (item, items)
        if (!*item)
            return (ReleaseRequirements){0};
    return (ReleaseRequirements){words.items[0], words.items[1], items};
}

void requirements_forget(Db *db, RowId release) {
    SQL_RUN(db, "DELETE FROM requirements WHERE digest = " DIGEST, SQL_INT(release));
}

Error *db_requirements(Db *db, const Release *release, Arena *arena,
                       ReleaseRequirements *requirements) {
    RowId id = SQL_NUMBER(db,
                          "SELECT releases.id FROM releases JOIN series ON series.id = series"
                          " WHERE package = ? AND version = ? AND variant IS ?",
                          SQL_TEXT(release->package), SQL_TEXT(release->version),
                          SQL_TEXT(release->variant));
    *requirements = requirements_load(db, id, arena);
    return db->error;
}

Error *db_show_requirements(Db *db, const Query *query, Answer *answer) {
    Selection wanted = query->selection;
    AUTO_VEC StrVec packages = {0};
    AUTO(catalog_free) Catalog catalog = {0};
    catalog_packages(db, &packages);
    FOR_EACH (package, packages) {
        if (!pypi_same_name(*package, query->text) ||
            (wanted.package && wanted.package != *package))
            continue;
        catalog_read(db, *package, &catalog);
        FOR_EACH (history, catalog.histories) {
            const StoredRelease *latest = NULL;
            FOR_EACH (release, history->releases)
                latest = release_has_version(*release, wanted.version) ? *release : latest;
            if (!latest || !variants_overlap(history->variant, wanted.variant))
                continue;
            Required required = {*package, history->variant, release_version(latest),
                                 requirements_load(db, latest->id, &answer->arena)};
            if (required.requirements.ecosystem)
                VEC_PUSH(&answer->required, required);
        }
    }
    return db->error;
}
