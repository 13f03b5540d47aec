/* The database of releases; docs/database.md describes its tables. */
#pragma once

#include "signatures/results/history.h"
#include "support/error.h"

typedef struct Db Db;

typedef enum DbAccess {
    DB_READ,
    DB_INSPECT, /* reads a file that must be there already */
    DB_WRITE,
} DbAccess;

/* `path` NULL: $SIGTRAIL_DB, else the XDG data folder. The file is made on first use. */
MUST_CHECK Error *db_open(const char *path, DbAccess access, Db **db);
void db_close(Db **db);

/* Fills an empty snapshot with a stored release, finished. `variant` NULL: the evident one. */
MUST_CHECK Error *db_load(Db *db, Str package, Str version, Str variant, Snapshot *snapshot);

/*
 * Stores a finished snapshot that names its package and version, whole or not at all. Other
 * content under that version is an error unless `replace` is set.
 */
MUST_CHECK Error *db_add(Db *db, const Snapshot *snapshot, bool replace, Receipt *receipt);

/* Narrows a request. NULL stands for any. */
typedef struct Selection {
    Str package, version, variant;
} Selection;

/* Splits PACKAGE[@VERSION[/VARIANT]]. `variant` applies where the text names none. */
Selection selection_parse(const char *text, Str variant);

/* Removes the selected releases and appends them to `removed`. Selecting none is an error. */
MUST_CHECK Error *db_remove(Db *db, Selection selection, Listing *removed);
MUST_CHECK Error *db_list(Db *db, Selection selection, Listing *listing);

/* A source that keeps a package up to date. Removing the whole package forgets it. */
typedef struct Tracked {
    Str package, source;
    StrList arguments;
} Tracked;

typedef VEC(Tracked) TrackedVec;

/* Replaces what was saved for that package and source. */
MUST_CHECK Error *db_track_save(Db *db, const Tracked *tracked);

/* Appends all, by package and source. Their arguments last until the database is closed. */
MUST_CHECK Error *db_tracked(Db *db, TrackedVec *tracked);

/*
 * `release` has all three parts. A stored one is ignored, and storing one clears the note. A NULL
 * reason keeps a stated one.
 */
MUST_CHECK Error *db_note_missing(Db *db, Selection release, Str reason);

/* Appends the versions that a variant lacks, or any variant for NULL, oldest first. */
MUST_CHECK Error *db_missing(Db *db, Str package, Str variant, MissingVec *missing);

/* Adds what the other databases hold, all or nothing. Conflicts are as for db_add. */
MUST_CHECK Error *db_merge(Db *db, StrList paths, bool replace, MergeReceipt *receipt);

/* Checks the file, and every release and comparison in it. */
void db_verify(Db *db, Verification *verification);

typedef struct KindSet {
    bool any;
    bool has[CHANGE_KIND_COUNT];
} KindSet;

/* Which events to keep. What is zero keeps all. A version also stands for those that extend it. */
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
    EventFilter filter; /* for db_when and db_changes */
    bool with_private;
    bool without_suggestions;  /* they cost a scan of all names */
    bool without_bare_members; /* to find what has a field or parameter costs a scan too */
} Query;

/* Each fills a zeroed Answer, which outlives the database. No match is no error. */
MUST_CHECK Error *db_when(Db *db, const Query *query, Answer *answer);
MUST_CHECK Error *db_show(Db *db, const Query *query, Answer *answer);
MUST_CHECK Error *db_search(Db *db, const Query *query, Answer *answer);

/* Lists the changes that pass the filter. The text is a pattern as for db_search, or NULL. */
MUST_CHECK Error *db_changes(Db *db, const Query *query, Answer *answer);
