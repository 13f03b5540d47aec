/* Presents stored histories as the resolver's History type. Entities load lazily. */
#pragma once

#include "db/history/python/namesakes.h"

typedef struct StoredHistories {
    HistoryVec histories; /* by package, then variant */
    struct HistorySource *source;
} StoredHistories;

/* Fills a zeroed StoredHistories with the selected histories. Close it before the database. */
MUST_CHECK Error *stored_histories_open(Db *db, Selection selection, StoredHistories *stored);

/* See python_namesakes. */
void stored_namesakes(const StoredHistories *stored, Str leaf, NamesakeVec *namesakes);
ReleaseView stored_view(const StoredHistories *stored, const StoredRelease *release);

/* The first failure of any lookup so far, or NULL. After a failure, lookups find nothing. */
MUST_CHECK Error *stored_histories_failure(const StoredHistories *stored);

void stored_histories_close(StoredHistories *stored);
