#include "db/catalog.h"

#include "db/columns.h"
#include "db/unfinished.h"

#include <string.h>

#define SELECT_RELEASES                                                                            \
    "SELECT releases.id, series, position, package, variant, version, origin, evidence,"           \
    " extractor, parser, parse_flags, entity_count, gap_count, date"                               \
    " FROM releases JOIN series ON series.id = series"

static StoredRelease read_release(const Rows *rows) {
    Release release = {
        .package = str_intern(row_bytes(rows, 3)),
        .variant = row_str(rows, 4),
        .version = str_intern(row_bytes(rows, 5)),
        .origin = row_str(rows, 6),
        .date = row_str(rows, 13),
        .evidence = (unsigned)bits_from_words(evidence_names, EVIDENCE_COUNT, row_bytes(rows, 7)),
        .extractor = (unsigned)row_number(rows, 8),
        .parser = row_str(rows, 9),
        .parse_flags = row_str(rows, 10),
    };
    return (StoredRelease){
        .id = row_number(rows, 0),
        .series = row_number(rows, 1),
        .position = row_number(rows, 2),
        .listed = {release, (size_t)row_number(rows, 11), (size_t)row_number(rows, 12)},
    };
}

/* Adds the histories of one package, whose releases are [first, end). */
static void add_histories(Catalog *catalog, const StoredRelease *first, const StoredRelease *end) {
    AUTO_VEC StrVec variants = {0};
    for (const StoredRelease *release = first; release < end; release++)
        if (release->listed.release.variant)
            VEC_PUSH(&variants, release->listed.release.variant);
    str_sort_unique(&variants);
    if (!variants.count)
        VEC_PUSH(&variants, NULL);
    FOR_EACH (variant, variants) {
        CatalogHistory history = {.package = first->listed.release.package, .variant = *variant};
        for (const StoredRelease *release = first; release < end; release++)
            if (variants_overlap(release->listed.release.variant, *variant))
                VEC_PUSH(&history.releases, release);
        VEC_PUSH(&catalog->histories, history);
    }
}

void catalog_read(Db *db, Str package, Catalog *catalog) {
    catalog_free(catalog);
    catalog->package = package;
    if (sqlite3_get_autocommit(db->handle))
        sql_forget(db);
    AUTO(rows_close) Rows rows =
        package ? SQL_QUERY(db, SELECT_RELEASES " WHERE package = ? ORDER BY position",
                            SQL_TEXT(package))
                : SQL_QUERY(db, SELECT_RELEASES " ORDER BY package, position");
    while (rows_next(&rows))
        VEC_PUSH(&catalog->releases, read_release(&rows));
    const StoredRelease *first = catalog->releases.items;
    FOR_EACH (release, catalog->releases) {
        map_slot(&catalog->by_id, (uintptr_t)release->id)->constant = release;
        release->first_history = catalog->histories.count;
        if (release == &VEC_LAST(catalog->releases) ||
            release[1].listed.release.package != release->listed.release.package) {
            add_histories(catalog, first, release + 1);
            first = release + 1;
        }
    }
    unfinished_load(db, catalog);
}

void catalog_free(Catalog *catalog) {
    FOR_EACH (history, catalog->histories)
        VEC_FREE(&history->releases);
    VEC_FREE(&catalog->histories);
    VEC_FREE(&catalog->releases);
    map_free(&catalog->by_id);
    *catalog = (Catalog){0};
}

Catalog *catalog_borrow(Db *db, Str package) {
    for (size_t i = 0; db->is_reader && i < db->catalogs.count; i++)
        if (db->catalogs.items[i]->package == package)
            return db->catalogs.items[i];
    Catalog *catalog = arena_alloc(&db->arena, sizeof *catalog);
    VEC_PUSH(&db->catalogs, catalog);
    catalog_read(db, package, catalog);
    return catalog;
}

void catalog_return(const Db *db, Catalog *catalog) {
    if (!db->is_reader)
        catalog_free(catalog);
}

const StoredRelease *catalog_release(const Catalog *catalog, RowId id) {
    const MapValue *found = map_find_id(&catalog->by_id, id);
    return found ? found->constant : NULL;
}

const StoredRelease *catalog_find(const Catalog *catalog, const Release *release) {
    FOR_EACH (stored, catalog->releases)
        if (releases_clash(&stored->listed.release, release))
            return stored;
    return NULL;
}

const StoredRelease *catalog_neighbour(const Catalog *catalog, const StoredRelease *release,
                                       int direction) {
    const StoredRelease *all = catalog->releases.items;
    for (ptrdiff_t i = release - all + direction; i >= 0 && (size_t)i < catalog->releases.count;
         i += direction)
        if (all[i].series == release->series)
            return &all[i];
    return NULL;
}

const StoredRelease *history_previous(const CatalogHistory *history, size_t index,
                                      Evidence evidence) {
    while (index--)
        if (release_has(history->releases.items[index], evidence))
            return history->releases.items[index];
    return NULL;
}

void catalog_packages(Db *db, StrVec *packages) {
    AUTO(rows_close) Rows rows = SQL_QUERY(db, "SELECT DISTINCT package FROM series ORDER BY 1");
    while (rows_next(&rows))
        VEC_PUSH(packages, str_intern(row_bytes(&rows, 0)));
}

bool release_has_version(const Catalog *catalog, const StoredRelease *release, Str wanted) {
    if (!wanted || release_version(release) == wanted)
        return true;
    if (*wanted != 'v' || !str_equal(release_version(release), wanted + 1))
        return false;
    FOR_EACH (other, catalog->releases)
        if (release_version(other) == wanted &&
            other->listed.release.package == release->listed.release.package)
            return false;
    return true;
}

static Str join_names(const StrVec *names) {
    AUTO(text_free) Text joined = {0};
    FOR_EACH (name, *names)
        text_printf(&joined, "%s%s", joined.length ? ", " : "", *name);
    return text_intern(&joined);
}

static Str label(Str version, Str variant) {
    return str_format("%s%s%s", version ? version : "*", variant ? "/" : "",
                      variant ? variant : "");
}

static Error *explain_no_release(Db *db, const Catalog *catalog, Selection selection) {
    AUTO_VEC StrVec stored = {0};
    FOR_EACH (release, catalog->releases) {
        Str variant = selection.variant ? release->listed.release.variant : NULL;
        Str name = label(release_version(release), variant);
        if (!str_vec_contains(&stored, name))
            VEC_PUSH(&stored, name);
    }
    if (stored.count)
        return error_new("%s@%s is not in the database; it has %s",
                         selection.package ? selection.package : "*",
                         label(selection.version, selection.variant), join_names(&stored));
    catalog_packages(db, &stored);
    TRY(db->error);
    if (!stored.count)
        return error_new("%s is not in the database, which is empty; fill it with 'sigtrail add'",
                         selection.package);
    return error_new("%s is not in the database; it has %s", selection.package,
                     join_names(&stored));
}

Selection selection_parse(const char *text, Str variant) {
    const char *at = strchr(text, '@'), *slash = at ? strchr(at, '/') : NULL;
    return (Selection){.package = str_before(text, "@"),
                       .version = at ? str_before(at + 1, "/") : NULL,
                       .variant = slash ? str_intern(slash + 1) : variant};
}

Error *catalog_select(Db *db, const Catalog *catalog, Selection selection, ReleaseVec *selected) {
    TRY(db->error);
    FOR_EACH (release, catalog->releases)
        if (release_has_version(catalog, release, selection.version) &&
            variants_overlap(release->listed.release.variant, selection.variant))
            VEC_PUSH(selected, release);
    return selected->count || !selection.package ? NULL
                                                 : explain_no_release(db, catalog, selection);
}

Error *db_list(Db *db, Selection selection, Listing *listing) {
    AUTO(catalog_free) Catalog catalog = {0};
    AUTO_VEC ReleaseVec selected = {0};
    catalog_read(db, selection.package, &catalog);
    TRY(catalog_select(db, &catalog, selection, &selected));
    FOR_EACH (release, selected)
        VEC_PUSH(listing, (*release)->listed);
    return NULL;
}
