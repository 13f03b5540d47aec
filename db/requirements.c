#include "db/requirements.h"

#include "db/columns.h"
#include "db/pool.h"
#include "signatures/versions/package_name.h"

#include <string.h>

#define DIGEST "(SELECT digest FROM releases WHERE id = ?1)"

static StrVec stored_words(Db *db, RowId release) {
    AUTO_VEC RowIdVec ids = {0};
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT pieces FROM requirements WHERE digest = " DIGEST, SQL_INT(release));
    if (rows_next(&rows))
        row_ids(&rows, 0, &ids);
    StrVec words = {0};
    FOR_EACH (id, ids)
        VEC_PUSH(&words, pool_text_of(db, *id));
    return words;
}

static bool precedes(StrList left, StrList right) {
    for (size_t i = 0; i < left.count && i < right.count; i++)
        if (left.items[i] != right.items[i])
            return !right.items[i] || (left.items[i] && strcmp(left.items[i], right.items[i]) < 0);
    return left.count < right.count;
}

void requirement_row_insert(Db *db, RowId release, StrList words) {
    AUTO(text_free) Text ids = {0};
    FOR_EACH (word, words)
        id_list_add(&ids, pool_piece(db, *word));
    SQL_RUN(db, "INSERT OR REPLACE INTO requirements VALUES(" DIGEST ", ?2)", SQL_INT(release),
            SQL_TEXT(ids.bytes));
}

void requirements_store(Db *db, RowId release, const ReleaseRequirements *requirements,
                        bool replace) {
    if (!requirements->ecosystem)
        return;
    AUTO_VEC StrVec words = {0};
    VEC_PUSH(&words, requirements->ecosystem);
    VEC_PUSH(&words, requirements->python);
    FOR_EACH (item, requirements->items)
        VEC_PUSH(&words, *item);
    AUTO_VEC StrVec stored = replace ? (StrVec){0} : stored_words(db, release);
    if (!stored.count || precedes(LIST_OF(words), LIST_OF(stored)))
        requirement_row_insert(db, release, LIST_OF(words));
}

ReleaseRequirements requirements_load(Db *db, RowId release, Arena *arena) {
    AUTO_VEC StrVec stored = stored_words(db, release);
    StrList words = str_vec_keep(&stored, arena);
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
                latest =
                    release_has_version(&catalog, *release, wanted.version) ? *release : latest;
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
