/* Reading all of a database, a piece at a time: each release, and the history of each name. */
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

/* Appends, sorted, every name of the package (NULL: of all), and the C members that ever change. */
MUST_CHECK Error *db_names(Db *db, Str package, StoredNameVec *names);

/* Like db_when for each of these whole names. The query's text plays no part. */
MUST_CHECK Error *db_timelines(Db *db, const Query *query, const StoredNameVec *names,
                               Answer *answer);
