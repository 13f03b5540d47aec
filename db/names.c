#include "db/names.h"

#include "db/pool.h"

#include <string.h>

const char *name_leaf(const char *name) {
    for (const char *at = name + strlen(name); at-- > name;)
        if (*at == '.' || *at == '/' || (*at == ':' && at > name && at[-1] == ':'))
            return at + 1;
    return name;
}

size_t name_prefix_length(const char *name) {
    const char *leaf = name_leaf(name);
    return leaf == name ? 0 : (size_t)(leaf - name) - (leaf[-1] == ':' ? 2 : 1);
}

/* It is the hash of the leaf, so that it finds a name whole and by its suffix. */
static SqlValue hash_of(const char *name) {
    const char *leaf = name_leaf(name);
    return SQL_INT(pool_hash(leaf, strlen(leaf)));
}

static RowId remember(Db *db, Str name, RowId id) {
    if (id)
        *map_counter(&db->known.name_ids, name) = (size_t)id;
    return id;
}

/* 0 for an empty prefix, and for one that is neither stored nor to be inserted. */
static RowId prefix_id(Db *db, const char *name, size_t length, bool inserts) {
    if (!length)
        return 0;
    Str prefix = str_intern_n(name, length);
    SqlValue hash = SQL_INT(pool_hash(prefix, length)), text = SQL_TEXT(prefix);
    size_t *id = map_counter(&db->known.prefix_ids, prefix);
    if (!*id)
        *id = (size_t)SQL_NUMBER(db, "SELECT id FROM prefixes WHERE hash = ? AND text = ?", hash,
                                 text);
    if (!*id && inserts)
        *id = (size_t)SQL_INSERT(db, "INSERT INTO prefixes VALUES(NULL, ?, ?)", hash, text);
    return (RowId)*id;
}

RowId name_find(Db *db, Str name) {
    RowId id = name ? (RowId)map_number(&db->known.name_ids, name) : 0;
    if (id || !name)
        return id;
    size_t length = name_prefix_length(name);
    RowId prefix = prefix_id(db, name, length, false);
    if (length && !prefix)
        return 0;
    return remember(db, name,
                    SQL_NUMBER(db,
                               "SELECT id FROM name_hashes CROSS JOIN names USING (id, prefix)"
                               " WHERE hash = ? AND prefix = ? AND tail = ?",
                               hash_of(name), SQL_INT(prefix), SQL_TEXT(name + length)));
}

RowId name_store(Db *db, Str name) {
    RowId id = name_find(db, name);
    if (id || !name)
        return id;
    size_t length = name_prefix_length(name);
    SqlValue prefix = SQL_INT(prefix_id(db, name, length, true));
    id = SQL_INSERT(db, "INSERT INTO names VALUES(NULL, ?, ?)", prefix, SQL_TEXT(name + length));
    SQL_RUN(db, "INSERT OR IGNORE INTO name_hashes VALUES(?, ?, ?)", hash_of(name), prefix,
            SQL_INT(id));
    return remember(db, name, id);
}

static void keep_prefixes(Rows rows) {
    KnownRows *known = &rows.db->known;
    while (rows_next(&rows)) {
        const char *text = row_bytes(&rows, 1);
        map_slot(&known->prefixes, (uintptr_t)row_number(&rows, 0))->constant =
            arena_copy(&known->arena, text, row_size(&rows, 1) + 1);
    }
    rows_close(&rows);
}

/* The row starts with an id, a prefix and a tail. */
static const char *spell(const Rows *rows, Text *name) {
    Db *db = rows->db;
    RowId id = row_number(rows, 1);
    const MapValue *prefix = map_find_id(&db->known.prefixes, id);
    if (id && !prefix) {
        keep_prefixes(SQL_QUERY(db, "SELECT id, text FROM prefixes WHERE id = ?", SQL_INT(id)));
        prefix = map_find_id(&db->known.prefixes, id);
    }
    text_truncate(name, 0);
    if (prefix)
        text_add(name, prefix->constant);
    const char *tail = row_blob(rows, 2);
    if (tail)
        text_add_n(name, tail, row_size(rows, 2));
    return text_string(name);
}

Str name_load(Db *db, RowId id) {
    if (!id)
        return NULL;
    MapValue *known = map_slot(&db->known.names, (uintptr_t)id);
    if (!known->constant) {
        AUTO(name_scan_end) NameScan scan = {
            .rows = SQL_QUERY(db, "SELECT id, prefix, tail FROM names WHERE id = ?", SQL_INT(id))};
        known->constant = name_scan_next(&scan) ? text_intern(&scan.name) : NULL;
    }
    return known->constant;
}

void names_with_leaf(Db *db, const char *leaf, StrVec *names) {
    AUTO(name_scan_end) NameScan scan = {
        .rows = SQL_QUERY(db,
                          "SELECT id, prefix, tail FROM name_hashes CROSS JOIN names USING (id, "
                          "prefix) WHERE hash = ?",
                          hash_of(leaf))};
    for (const char *name; (name = name_scan_next(&scan));)
        if (name_leaf(name) != name && str_equal(name_leaf(name), leaf))
            VEC_PUSH(names, name_scan_keep(&scan));
    str_sort_unique(names);
}

void names_below(Db *db, Str package, Str prefix, StrVec *names) {
    RowId id = prefix_id(db, prefix, str_length(prefix), false);
    AUTO(name_scan_end) NameScan scan = {
        .rows = SQL_QUERY(db,
                          "SELECT id, prefix, tail FROM (SELECT DISTINCT block FROM name_series"
                          " WHERE series IN (SELECT id FROM series WHERE package = ?)) CROSS JOIN "
                          "names ON id >= " BLOCK_START("block") " AND id < " BLOCK_START(
                              "block + 1") " WHERE +prefix = ? AND tail GLOB '.*'",
                          SQL_TEXT(package), SQL_INT(id))};
    while (id && name_scan_next(&scan))
        VEC_PUSH(names, name_scan_keep(&scan));
    str_sort_unique(names);
}

NameScan name_scan_start(Db *db) {
    if (map_needs_filling(&db->known.prefixes))
        keep_prefixes(SQL_QUERY(db, "SELECT id, text FROM prefixes WHERE id > 0"));
    return (NameScan){.rows = SQL_QUERY(db, "SELECT id, prefix, tail FROM names")};
}

const char *name_scan_next(NameScan *scan) {
    return rows_next(&scan->rows) ? spell(&scan->rows, &scan->name) : NULL;
}

Str name_scan_keep(NameScan *scan) {
    Str name = text_intern(&scan->name);
    remember(scan->rows.db, name, row_number(&scan->rows, 0));
    return name;
}

void name_scan_end(NameScan *scan) {
    rows_close(&scan->rows);
    text_free(&scan->name);
}
