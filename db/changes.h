/* Reads and writes the `changes` table. */
#pragma once

#include "db/catalog.h"

/* The words that stand for a change's kind, and for the bits of its circumstances and impact. */
enum { IMPACT_BITS = 3 };
extern const char *const stored_kinds[CHANGE_KIND_COUNT];
extern const char *const stored_circumstances[CIRCUMSTANCE_COUNT];
extern const char *const stored_impacts[IMPACT_BITS];

/* What many changes have in common, in the words that are stored. */
typedef struct ChangeType {
    const char *space, *kind, *circumstances, *impact, *hint_kind;
    bool is_public, folded;
} ChangeType;

typedef struct ChangeRow {
    ChangeType type;
    Str name, owner, member, before, after, hint, file;
    int64_t line;
    StrList affects, details; /* a detail is its kind, subject, before and after */
} ChangeRow;

void change_row_insert(Db *db, RowId comparison, size_t ordinal, const ChangeRow *row);

typedef struct StoredChange {
    const StoredRelease *old, *new;
    Change change;
} StoredChange;

typedef VEC(StoredChange) StoredChangeVec;

static inline Event event_between(Change change, const StoredRelease *old,
                                  const StoredRelease *new) {
    return (Event){
        .change = change, .version = release_version(new), .previous = release_version(old)};
}

void changes_store(Db *db, RowId comparison, const ChangeVec *changes);

/* Appends the changes, in the catalog's releases, whose name or owner is `name`. Symbols are not
 * matched by owner. With a `member`, omits changes to other members unless their hint names it. */
void changes_named(Db *db, const Catalog *catalog, Str name, Str member, Arena *arena,
                   StoredChangeVec *found);

/* Appends a comparison's changes. `kinds` is a filter such as " a  b ", or NULL for all kinds. */
void changes_between(Db *db, const StoredRelease *old, const StoredRelease *new, Str kinds,
                     bool with_compatible, Arena *arena, ChangeVec *found);

/* Whether this build knows the kinds of all of a comparison's changes. */
bool changes_are_known(Db *db, RowId comparison);

/* Counts the findings that a report of the comparison would list. */
void changes_count(Db *db, RowId comparison, size_t counts[SEVERITY_COUNT]);
