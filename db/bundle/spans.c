/*
 * The new releases may fall anywhere between the stored ones. So each key's spans, from both sides,
 * are spread out to one cell for each release, and runs of equal cells become the spans to store.
 */
#include "db/bundle/spans.h"

#include "db/columns.h"
#include "db/names.h"
#include "db/spans.h"

#include <string.h>

/* A span from either side, with its strings as ids. */
typedef struct Piece {
    RowId name, space, scope;
    StoredSignature signature;
    Fingerprint fingerprint;
    bool is_stored;
    RowId since, until; /* if it is stored */
    /* Each of its releases' place in the joined series; NO_PLACE for one that is left out. */
    const size_t *places;
    size_t count;
} Piece;

#define NO_PLACE SIZE_MAX

typedef struct Cell {
    size_t place;
    const Piece *piece;
} Cell;

typedef struct Run {
    RowId since, until;
    const Piece *piece;
} Run;

typedef struct Join {
    Db *db;
    RowId series;
    VEC(RowId) releases;       /* by place */
    VEC(size_t) stored_places; /* of the releases that were there before, in order */
    Map stored_indices;        /* such a release's id -> its index in `stored_places` */
    size_t *added_places;      /* by the index of the bundle's release */
    VEC(Piece) pieces;
    VEC(Cell) cells; /* of one key, as are the runs */
    VEC(Run) runs;
} Join;

static void join_free(Join *join) {
    VEC_FREE(&join->releases);
    VEC_FREE(&join->stored_places);
    map_free(&join->stored_indices);
    memory_release(&join->added_places);
    VEC_FREE(&join->pieces);
    VEC_FREE(&join->cells);
    VEC_FREE(&join->runs);
}

static void place_releases(Join *join, const Catalog *catalog, const BundleSeries *series,
                           const StoredRelease *const *added) {
    AUTO(map_free) Map indices = {0};
    join->added_places = memory_zeroed(series->end_release, sizeof *join->added_places);
    for (size_t i = series->first_release; i < series->end_release; i++) {
        join->added_places[i] = NO_PLACE;
        if (added[i]) {
            *map_counter(&indices, added[i]) = i;
            join->series = added[i]->series;
        }
    }
    FOR_EACH (release, catalog->releases) {
        if (release->series != join->series)
            continue;
        if (map_has(&indices, release)) {
            join->added_places[map_number(&indices, release)] = join->releases.count;
        } else {
            map_slot(&join->stored_indices, (uintptr_t)release->id)->number =
                join->stored_places.count;
            VEC_PUSH(&join->stored_places, join->releases.count);
        }
        VEC_PUSH(&join->releases, release->id);
    }
}

static size_t stored_index(const Join *join, RowId release) {
    const MapValue *index = release ? map_find(&join->stored_indices, (uintptr_t)release) : NULL;
    return index ? index->number : join->stored_places.count;
}

static void add_stored_pieces(Join *join) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(join->db,
                  "SELECT name, scope, fingerprint, space, since, until, signature, file, parent"
                  " FROM spans WHERE series = ?",
                  SQL_INT(join->series));
    while (rows_next(&rows)) {
        Piece piece = {
            .name = row_number(&rows, 0),
            .scope = row_number(&rows, 1),
            .signature = row_signature(&rows, 6),
            .fingerprint = (Fingerprint)row_number(&rows, 2),
            .space = row_number(&rows, 3),
            .is_stored = true,
            .since = row_number(&rows, 4),
            .until = row_number(&rows, 5),
        };
        size_t first = stored_index(join, piece.since), end = stored_index(join, piece.until);
        if (first < end) {
            piece.places = &join->stored_places.items[first];
            piece.count = end - first;
        }
        VEC_PUSH(&join->pieces, piece);
    }
}

static bool has_place(const size_t *places, size_t count) {
    while (count && *places == NO_PLACE)
        places++, count--;
    return count;
}

static void add_bundled_pieces(Join *join, const Bundle *bundle, const BundleSeries *series) {
    Db *db = join->db;
    for (size_t i = series->first_span; i < series->end_span; i++) {
        const BundleSpan *span = &bundle->spans.items[i];
        Piece piece = {.fingerprint = fingerprint_of(span->hash),
                       .places = &join->added_places[span->since],
                       .count = span->count};
        if (!has_place(piece.places, piece.count))
            continue;
        piece.space = space_store(db, space_names[span->space]);
        piece.name = name_store(db, span->name);
        piece.scope = name_store(db, span->scope);
        piece.signature = signature_store(db, span->name, span->parent, span->signature);
        VEC_PUSH(&join->pieces, piece);
    }
}

static int compare_keys(const void *left_slot, const void *right_slot) {
    const Piece *left = left_slot, *right = right_slot;
    if (left->name != right->name)
        return ORDER_OF(left->name, right->name);
    return left->space != right->space ? ORDER_OF(left->space, right->space)
                                       : ORDER_OF(left->scope, right->scope);
}

static int compare_cells(const void *left, const void *right) {
    return ORDER_OF(((const Cell *)left)->place, ((const Cell *)right)->place);
}

static void find_runs(Join *join, const Piece *first, const Piece *end) {
    join->cells.count = join->runs.count = 0;
    bool is_sorted = true;
    for (const Piece *piece = first; piece < end; piece++) {
        for (size_t i = 0; i < piece->count; i++) {
            if (piece->places[i] == NO_PLACE)
                continue;
            is_sorted &= !join->cells.count || VEC_LAST(join->cells).place < piece->places[i];
            VEC_PUSH(&join->cells, (Cell){piece->places[i], piece});
        }
    }
    if (!is_sorted)
        VEC_SORT(&join->cells, compare_cells);
    FOR_EACH (cell, join->cells) {
        RowId release = join->releases.items[cell->place];
        if (!join->runs.count || VEC_LAST(join->runs).until != release ||
            VEC_LAST(join->runs).piece->fingerprint != cell->piece->fingerprint)
            VEC_PUSH(&join->runs, (Run){.since = release, .piece = cell->piece});
        VEC_LAST(join->runs).until =
            cell->place + 1 < join->releases.count ? join->releases.items[cell->place + 1] : 0;
    }
}

/* Takes the stored span out of the runs that are left to write, if it is one of them. */
static bool keep_stored(Join *join, const Piece *stored) {
    FOR_EACH (run, join->runs) {
        if (run->piece && run->since == stored->since && run->until == stored->until) {
            run->piece = NULL;
            return true;
        }
    }
    return false;
}

static void store_key(Join *join, const Piece *first, const Piece *end) {
    SpanKey key = {join->series, first->name, first->space, first->scope};
    find_runs(join, first, end);
    for (const Piece *piece = first; piece < end; piece++)
        if (piece->is_stored && !keep_stored(join, piece))
            SQL_RUN(join->db,
                    "DELETE FROM spans"
                    " WHERE series = ? AND name = ? AND space = ? AND scope = ? AND since = ?",
                    SQL_INT(key.series), SQL_INT(key.name), SQL_INT(key.space), SQL_INT(key.scope),
                    SQL_INT(piece->since));
    FOR_EACH (run, join->runs)
        if (run->piece)
            span_row_insert(join->db, &(SpanRow){key, run->since, run->until, run->piece->signature,
                                                 run->piece->fingerprint});
}

void bundle_store_spans(Db *db, const Catalog *catalog, const Bundle *bundle,
                        const BundleSeries *series, const StoredRelease *const *added) {
    AUTO(join_free) Join join = {.db = db};
    place_releases(&join, catalog, series, added);
    if (!join.series)
        return;
    add_stored_pieces(&join);
    add_bundled_pieces(&join, bundle, series);
    VEC_SORT(&join.pieces, compare_keys);
    const Piece *first = join.pieces.items;
    FOR_EACH (piece, join.pieces) {
        if (piece == &VEC_LAST(join.pieces) || compare_keys(piece, piece + 1) != 0) {
            store_key(&join, first, piece + 1);
            first = piece + 1;
        }
    }
}
