#include "db/pool.h"

#include "db/columns.h"

#include <string.h>
#include <xxhash.h>

int64_t pool_hash(const char *bytes, size_t size) {
    enum { BITS = 24 };
    return (int64_t)(XXH3_64bits(bytes, size) >> (64 - BITS)) - (1 << (BITS - 1));
}

/* A row has either bytes, or a JSON array of its pieces' ids, which the views can read. */
static RowId find(Db *db, SqlValue hash, const char *bytes, const char *pieces, size_t size) {
    return SQL_NUMBER(db,
                      "SELECT id FROM content_hashes CROSS JOIN contents USING (id)"
                      " WHERE hash = ? AND bytes IS ? AND pieces IS ?",
                      hash, SQL_BLOB(bytes, size), SQL_TEXT(pieces));
}

static RowId store(Db *db, const char *bytes, const char *pieces, size_t size) {
    SqlValue hash = SQL_INT(pool_hash(bytes ? bytes : pieces, size));
    RowId id = find(db, hash, bytes, pieces, size);
    if (id)
        return id;
    id = SQL_INSERT(db, "INSERT INTO contents VALUES(NULL, ?, ?)", SQL_BLOB(bytes, size),
                    SQL_TEXT(pieces));
    SQL_RUN(db, "INSERT OR IGNORE INTO content_hashes VALUES(?, ?)", hash, SQL_INT(id));
    return id;
}

RowId pool_bytes(Db *db, const char *bytes, size_t size) {
    return store(db, bytes, NULL, size);
}

RowId pool_piece(Db *db, Str piece) {
    if (!piece)
        return 0;
    size_t *id = map_counter(&db->known.piece_ids, piece);
    if (!*id)
        *id = (size_t)pool_bytes(db, piece, str_length(piece));
    return (RowId)*id;
}

RowId pool_find_piece(Db *db, Str piece) {
    size_t *id = map_counter(&db->known.piece_ids, piece), size = str_length(piece);
    if (!*id)
        *id = (size_t)find(db, SQL_INT(pool_hash(piece, size)), piece, NULL, size);
    return (RowId)*id;
}

RowId pool_text(Db *db, const char *text, const char *separator) {
    if (!text || !*text || !strstr(text + 1, separator))
        return pool_piece(db, str_intern(text));
    AUTO(text_free) Text list = {0};
    for (const char *at = text, *end; *at; at = end) {
        end = strstr(at + 1, separator);
        end = end ? end : at + strlen(at);
        id_list_add(&list, pool_piece(db, str_intern_n(at, (size_t)(end - at))));
    }
    Str key = text_intern(&list);
    size_t *id = map_counter(&db->known.list_ids, key);
    if (!*id)
        *id = (size_t)store(db, NULL, key, list.length);
    return (RowId)*id;
}

static Str known_text(const Db *db, RowId id) {
    const MapValue *known = map_find_id(&db->known.texts, id);
    return known ? known->constant : NULL;
}

/* Gives a piece's text. For a list, appends its pieces instead, if there is a place for them. */
static Str read_content(Db *db, RowId id, RowIdVec *pieces) {
    Str text = known_text(db, id);
    if (text)
        return text;
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT bytes, pieces FROM contents WHERE id = ?", SQL_INT(id));
    if (!id || !rows_next(&rows) || (!pieces && row_size(&rows, 1))) {
        db_fail(db, "is damaged: a stored text is missing");
        return str_intern("");
    }
    if (row_size(&rows, 1)) {
        row_ids(&rows, 1, pieces);
        return NULL;
    }
    text = str_intern(row_bytes(&rows, 0));
    map_slot(&db->known.texts, (uintptr_t)id)->constant = text;
    return text;
}

void pool_pieces_of(Db *db, RowId id, RowIdVec *pieces) {
    if (read_content(db, id, pieces))
        VEC_PUSH(pieces, id);
}

Str pool_text_of(Db *db, RowId id) {
    AUTO_VEC RowIdVec pieces = {0};
    Str text = id ? read_content(db, id, &pieces) : NULL;
    if (!pieces.count)
        return text;
    AUTO(text_free) Text joined = {0};
    FOR_EACH (piece, pieces)
        text_add(&joined, read_content(db, *piece, NULL));
    return text_intern(&joined);
}

/* One pass is enough, as a list is stored after its pieces and so has a greater id. */
void pool_scan(Db *db, PieceTest *test, const void *context, Map *bits_by_id) {
    AUTO_VEC RowIdVec pieces = {0};
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT id, bytes, pieces FROM contents ORDER BY id");
    while (rows_next(&rows)) {
        const char *bytes = row_blob(&rows, 1);
        size_t bits = bytes ? test(bytes, row_size(&rows, 1), context) : 0;
        pieces.count = 0;
        if (!bytes && bits_by_id->count)
            row_ids(&rows, 2, &pieces);
        FOR_EACH (piece, pieces)
            bits |= pool_bits_of(bits_by_id, *piece);
        if (bits)
            map_slot(bits_by_id, (uintptr_t)row_number(&rows, 0))->number = bits;
    }
}

void pool_sweep(Db *db) {
    sql_script(
        db, "DELETE FROM change_types WHERE id NOT IN (SELECT type FROM changes);"
            "DELETE FROM name_series WHERE series NOT IN (SELECT id FROM series);"
            "DELETE FROM names WHERE id NOT IN"
            " (SELECT name FROM spans UNION SELECT scope FROM spans"
            "  UNION SELECT abs(parent) FROM spans UNION SELECT file FROM line_tables"
            "  UNION SELECT name FROM changes UNION SELECT owner FROM changes"
            "  UNION SELECT file FROM changes UNION SELECT value FROM changes, json_each(affects)"
            "  UNION SELECT value FROM changes, json_each(details));"
            "WITH used(id) AS (SELECT signature FROM spans UNION SELECT file FROM spans"
            "  UNION SELECT content FROM line_tables"
            "  UNION SELECT value FROM requirements, json_each(pieces)"
            "  UNION SELECT member FROM changes UNION SELECT hint FROM changes"
            "  UNION SELECT abs(old_text) FROM changes UNION SELECT abs(new_text) FROM changes)"
            " DELETE FROM contents WHERE id NOT IN (SELECT id FROM used UNION SELECT value"
            "  FROM used CROSS JOIN contents USING (id), json_each(pieces));"
            "DELETE FROM prefixes WHERE id NOT IN (SELECT prefix FROM names);"
            "DELETE FROM name_hashes WHERE id NOT IN (SELECT id FROM names);"
            "DELETE FROM content_hashes WHERE id NOT IN (SELECT id FROM contents)");
    sql_forget(db);
}
