/* Contents are the byte strings that rows refer to: signatures, the texts of changes and line
 * tables. Each is stored once. A long text is stored as a list of pieces, which are contents too,
 * since texts that differ share most of their lines or parameters. */
#pragma once

#include "db/sql.h"

/* Each returns the id, inserting the content if it is new. A NULL text has the id 0. */
RowId pool_bytes(Db *db, const char *bytes, size_t size);
RowId pool_piece(Db *db, Str piece);

/* Likewise for a text that is cut before each `separator`. */
RowId pool_text(Db *db, const char *text, const char *separator);

/* 0 if the piece is not stored. */
RowId pool_find_piece(Db *db, Str piece);

/* Appends the ids of a text's pieces; its own, if it was not cut. */
void pool_pieces_of(Db *db, RowId id, RowIdVec *pieces);

/* The whole text; NULL for the id 0. */
Str pool_text_of(Db *db, RowId id);

/* Bits that say what a piece holds. It is not NUL-terminated. */
typedef size_t PieceTest(const char *piece, size_t size, const void *context);

/* Scans all contents. Maps the id of each to the bits of all its pieces, if any is set. */
void pool_scan(Db *db, PieceTest *test, const void *context, Map *bits_by_id);

static inline size_t pool_bits_of(const Map *bits_by_id, RowId id) {
    const MapValue *bits = map_find_id(bits_by_id, id);
    return bits ? bits->number : 0;
}

/* Deletes the names and contents that no row refers to. */
void pool_sweep(Db *db);

/* A short hash, which finds a row where an index would hold its bytes a second time. */
int64_t pool_hash(const char *bytes, size_t size);
