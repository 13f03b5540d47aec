/* Iterates over a whole database without loading it at once: each release, and each name's
 * history. */
#pragma once

#include "db/db.h"

/* `variant` is the history's. `old` is the nearest earlier release that shares evidence, or NULL.
 */
typedef Error *ReleaseVisitor(void *context, Str variant, const Snapshot *old, const Snapshot *new);

/* Visits the selected histories' releases, oldest first, until a visit fails. */
MUST_CHECK Error *db_visit_releases(Db *db, Selection selection, ReleaseVisitor *visit,
                                    void *context);

typedef struct StoredName {
    Str name, member;
} StoredName;

typedef VEC(StoredName) StoredNameVec;

/* Appends, sorted, all names of the package (NULL: all packages), plus the C and C++ members that
 * ever change. */
MUST_CHECK Error *db_names(Db *db, Str package, StoredNameVec *names);

/* Like db_when for each of `names`, which must be fully qualified. Ignores the query's text. */
MUST_CHECK Error *db_timelines(Db *db, const Query *query, const StoredNameVec *names,
                               Answer *answer);
