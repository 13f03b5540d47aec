/* The database of releases; docs/database.md describes its tables. */
#pragma once

#include "results/history.h"
#include "support/error.h"

typedef struct Db Db;

typedef enum DbAccess {
    DB_READ,     /* an absent file is an error if `path` names it, and else an empty database */
    DB_OPTIONAL, /* like DB_READ, but an absent file is always an empty database */
    DB_TO_FILL,  /* like DB_OPTIONAL, but with no note, as a fetch is about to create the file */
    DB_PREVIEW,  /* like DB_OPTIONAL, but a file with an older schema stays as it is */
    DB_INSPECT,  /* like DB_READ, but an absent file is always an error, and an older one stays */
    DB_UPDATE,   /* like DB_WRITE, but an absent file is treated as by DB_READ */
    DB_WRITE,    /* the only one that creates the file */
} DbAccess;

/* A NULL `path` means $SIGTRAIL_DB, else the XDG data folder. On a network file system a
 * write waits for all readers, so close your own first. */
MUST_CHECK Error *db_open(const char *path, DbAccess access, Db **db);
void db_close(Db **db);
bool db_exists(const char *path);

/* Whether it is any program's SQLite file. Ask before opening one, as this drops its locks. */
bool file_is_database(const char *path);

/* In bytes. */
size_t db_size(Db *db);

/* Rewrites the file without its gaps. If that finds no room or time, later writes fill them. */
void db_compact(Db *db);

/* Fills an empty snapshot with a stored release, and finishes it. `variant` may be NULL if only one
 * variant has that version. */
MUST_CHECK Error *db_load(Db *db, Str package, Str version, Str variant, Snapshot *snapshot);

/* Atomically stores a finished snapshot, which must name its package and version. If that version
 * is stored with different content, this fails unless `replace` is set or one of the two is
 * provisional; then the fuller one stays. */
MUST_CHECK Error *db_add(Db *db, const Snapshot *snapshot, bool replace, Receipt *receipt);

/* Selects stored releases. A NULL field matches anything. */
typedef struct Selection {
    Str package, version, variant;
} Selection;

/* Splits PACKAGE[@VERSION[/VARIANT]]. `variant` applies where the text names none. */
Selection selection_parse(const char *text, Str variant);

/* Removes the selected releases and appends them to `removed`. Selecting none is an error. */
MUST_CHECK Error *db_remove(Db *db, Selection selection, Listing *removed);
MUST_CHECK Error *db_list(Db *db, Selection selection, Listing *listing);

/* A source that `track` updates a package from. It is deleted with the whole package. */
typedef struct Tracked {
    Str package, source;
    StrList arguments;
} Tracked;

typedef VEC(Tracked) TrackedVec;

/* Replaces what was saved for that package and source. */
MUST_CHECK Error *db_track_save(Db *db, const Tracked *tracked);

/* Appends all tracked sources, sorted. Their `arguments` live until the database is closed. */
MUST_CHECK Error *db_tracked(Db *db, TrackedVec *tracked);

/* Records that a published version is not stored; all fields of `release` must be set. Does nothing
 * for a stored version, and storing the version later deletes the record. A NULL `reason` keeps the
 * earlier reason. */
MUST_CHECK Error *db_note_missing(Db *db, Selection release, Str reason);

/* Appends the versions recorded as missing, oldest first. A NULL `variant` matches any. */
MUST_CHECK Error *db_missing(Db *db, Str package, Str variant, MissingVec *missing);

/* Adds what the other databases hold, all or nothing. Conflicts are as for db_add. */
MUST_CHECK Error *db_merge(Db *db, StrList paths, bool replace, MergeReceipt *receipt);

/* Redoes the comparisons that another version of sigtrail made, and counts them in `redone`. */
MUST_CHECK Error *db_refresh(Db *db, size_t *redone);

/* Checks the file, and every release and comparison in it. */
void db_verify(Db *db, Verification *verification);

typedef struct KindSet {
    bool any;
    bool has[CHANGE_KIND_COUNT];
} KindSet;

/* Selects events; a zero field matches all. A version matches its extensions: 13.0 and 13.0.96. */
typedef struct EventFilter {
    KindSet kinds;
    unsigned severities; /* a bit for each Severity */
    Str since, until, version;
} EventFilter;

static inline bool filter_is_set(const EventFilter *filter) {
    return filter->kinds.any || filter->severities || filter->since || filter->until ||
           filter->version;
}

typedef struct Query {
    Str text; /* a name as a user would type it; for db_search, a substring or a glob */
    Selection selection;
    EventFilter filter;       /* for db_when and db_changes */
    const Map *without_paths; /* stored names that a suffix is not to match; may be NULL */
    size_t most_names;        /* for db_when: of more than this, only the best; 0 for all */
    bool with_private;
    bool with_folded;          /* for db_changes: include all folded changes */
    bool without_suggestions;  /* skip suggestions, which scan all names */
    bool without_bare_members; /* skip the scan for owners of a field or parameter */
    bool without_declarations; /* skip the names in headers and debug info */
} Query;

/* Each fills a zeroed Answer, which may outlive the database. Finding nothing is not an error. */
MUST_CHECK Error *db_when(Db *db, const Query *query, Answer *answer);
MUST_CHECK Error *db_show(Db *db, const Query *query, Answer *answer);
MUST_CHECK Error *db_search(Db *db, const Query *query, Answer *answer);

/* If the query's text names a stored package, adds what its latest or chosen release requires. */
MUST_CHECK Error *db_show_requirements(Db *db, const Query *query, Answer *answer);

/* What a stored release requires, such as a ReleaseView's. The list lives in `arena`. */
MUST_CHECK Error *db_requirements(Db *db, const Release *release, Arena *arena,
                                  ReleaseRequirements *requirements);

/* Lists the changes that pass the filter. The text is a pattern as for db_search, or NULL. */
MUST_CHECK Error *db_changes(Db *db, const Query *query, Answer *answer);
