#include "db/query/shelves.h"

#include "db/query/lookup.h"

#include <stdlib.h>

typedef struct ShelfSource {
    Query query;
    Answer answer;
    Lookup lookup;
} ShelfSource;

static void named_in_database(const ShelvedRelease *shelved, Space space, Str name,
                              EntityRefs *found) {
    lookup_named(shelved->source, shelved->handle, space, name, found);
}

static void symbols_in_database(const ShelvedRelease *shelved, Str name, StrVec *symbols) {
    StrList children = lookup_children(shelved->source, name);
    FOR_EACH (child, children)
        VEC_PUSH(symbols, *child);
}

Error *shelves_open(Db *db, Selection selection, Shelves *shelves) {
    ShelfSource *source = shelves->source = memory_zeroed(1, sizeof *source);
    Lookup *lookup = &source->lookup;
    source->query.selection = selection;
    *lookup = lookup_start(db, &source->query, &source->answer);
    FOR_EACH (history, lookup->catalog.histories) {
        if (!lookup_covers(lookup, history))
            continue;
        Shelf shelf = {.package = history->package, .variant = history->variant};
        FOR_EACH (stored, history->releases)
            VEC_PUSH(&shelf.releases,
                     (ShelvedRelease){&(*stored)->listed.release, lookup_python(lookup, *stored),
                                      named_in_database, lookup, *stored, symbols_in_database});
        VEC_PUSH(&shelves->shelves, shelf);
    }
    return shelves_failure(shelves);
}

Error *shelves_failure(const Shelves *shelves) {
    return shelves->source->lookup.db->error;
}

void shelves_close(Shelves *shelves) {
    FOR_EACH (shelf, shelves->shelves)
        VEC_FREE(&shelf->releases);
    VEC_FREE(&shelves->shelves);
    if (shelves->source) {
        lookup_free(&shelves->source->lookup);
        answer_free(&shelves->source->answer);
    }
    free(shelves->source);
}
