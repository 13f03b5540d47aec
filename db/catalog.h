/* The in-memory list of stored releases. A series is the releases of one package and variant, and
 * is the unit of storage. A history, which users see, is a series plus the package's releases that
 * have no variant and so belong to every history. */
#pragma once

#include "db/sql.h"

typedef struct StoredRelease {
    RowId id, series;
    int64_t position; /* orders the releases of a package */
    ListedRelease listed;
    size_t first_history; /* the index of its package's first in the catalog */
} StoredRelease;

typedef VEC(const StoredRelease *) ReleaseVec;

typedef struct CatalogHistory {
    Str package, variant;
    ReleaseVec releases; /* oldest first */
} CatalogHistory;

typedef struct Catalog {
    Str package;                   /* NULL for all */
    VEC(StoredRelease) releases;   /* by package, then position */
    VEC(CatalogHistory) histories; /* by package, then variant */
    Map by_id;
} Catalog;

/* Replaces the catalog's content with one package, or with all for NULL. */
void catalog_read(Db *db, Str package, Catalog *catalog);
void catalog_free(Catalog *catalog);

/* Like catalog_read and catalog_free, but a reader reads it once for all its queries. */
Catalog *catalog_borrow(Db *db, Str package);
void catalog_return(const Db *db, Catalog *catalog);

/* NULL if the catalog does not hold it. */
const StoredRelease *catalog_release(const Catalog *catalog, RowId id);

/* A release that clashes with `release`, or NULL. The catalog must hold that package alone. */
const StoredRelease *catalog_find(const Catalog *catalog, const Release *release);

/* The next release of the same series, towards later (+1) or earlier (-1) versions; or NULL. */
const StoredRelease *catalog_neighbour(const Catalog *catalog, const StoredRelease *release,
                                       int direction);

/* The nearest release before the one at `index` that has this evidence; or NULL. */
const StoredRelease *history_previous(const CatalogHistory *history, size_t index,
                                      Evidence evidence);

/* Appends the selected releases. If there are none, the error says what is stored instead. */
MUST_CHECK Error *catalog_select(Db *db, const Catalog *catalog, Selection selection,
                                 ReleaseVec *selected);

/* Appends the names of all stored packages, in order. */
void catalog_packages(Db *db, StrVec *packages);

/* Whether `wanted` is NULL, or names the release's version. A tag's "v" may precede that, unless
 * the package also has a release that is spelled so. */
bool release_has_version(const Catalog *catalog, const StoredRelease *release, Str wanted);

static inline bool variants_overlap(Str left, Str right) {
    return !left || !right || left == right;
}

/* Whether some history would show two releases of a package under the same version. */
static inline bool releases_clash(const Release *left, const Release *right) {
    return left->version == right->version && variants_overlap(left->variant, right->variant);
}

static inline Str release_version(const StoredRelease *release) {
    return release->listed.release.version;
}

static inline bool release_has(const StoredRelease *release, Evidence evidence) {
    return (release->listed.release.evidence & evidence) != 0;
}
