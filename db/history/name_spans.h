/* The spans of one name, in all series of a catalog. A signature is parsed when it is first used.
 */
#pragma once

#include "db/catalog.h"
#include "db/signatures.h"

typedef struct Span {
    const StoredRelease *since, *until;
    Space space;
    Str scope;
    StoredSignature signature;
    const Entity *entity; /* see span_load */
    size_t run_length;    /* set in the first span of a run: all spans of one key and series */
} Span;

/* By series, space, scope and position. */
typedef struct SpanList {
    Span *items;
    size_t count;
} SpanList;

SpanList name_spans_read(Db *db, const Catalog *catalog, Str name, Arena *arena);

/* The part of the list that is in the release's series. */
SpanList spans_in_series(SpanList spans, const StoredRelease *release);

/* The span of the run that covers `release`, or NULL. */
Span *run_span_at(Span *run, const StoredRelease *release);

/* The span's entity, which lives in `arena`. Its line is not loaded. */
const Entity *span_load(Db *db, Span *span, Str name, Arena *arena);
