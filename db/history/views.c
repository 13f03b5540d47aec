#include "db/history/views.h"

#include "db/history/lookup.h"

#include <stdlib.h>

typedef struct HistorySource {
    Query query;
    Answer answer;
    Lookup lookup;
} HistorySource;

Error *stored_histories_open(Db *db, Selection selection, StoredHistories *stored) {
    HistorySource *source = stored->source = memory_zeroed(1, sizeof *source);
    Lookup *lookup = &source->lookup;
    source->query.selection = selection;
    *lookup = lookup_start(db, &source->query, &source->answer);
    FOR_EACH (listed, lookup->catalog->histories) {
        if (!lookup_covers(lookup, listed))
            continue;
        History history = {.package = listed->package, .variant = listed->variant};
        FOR_EACH (release, listed->releases)
            VEC_PUSH(&history.releases, lookup_view(lookup, *release));
        FOR_EACH (view, history.releases)
            VEC_PUSH(&history.versions, view->release->version);
        VEC_PUSH(&stored->histories, history);
    }
    return stored_histories_failure(stored);
}

void stored_namesakes(const StoredHistories *stored, Str leaf, NamesakeVec *namesakes) {
    python_namesakes(&stored->source->lookup, leaf, namesakes);
}

ReleaseView stored_view(const StoredHistories *stored, const StoredRelease *release) {
    return lookup_view(&stored->source->lookup, release);
}

Error *stored_histories_failure(const StoredHistories *stored) {
    return stored->source->lookup.db->error;
}

void stored_histories_close(StoredHistories *stored) {
    FOR_EACH (history, stored->histories) {
        VEC_FREE(&history->releases);
        VEC_FREE(&history->versions);
    }
    VEC_FREE(&stored->histories);
    if (stored->source) {
        lookup_free(&stored->source->lookup);
        answer_free(&stored->source->answer);
    }
    free(stored->source);
}
