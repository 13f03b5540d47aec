#include "db/pool.h"

Digest digest_of(const Text *bytes) {
    Digest digest;
    XXH128_canonicalFromHash(&digest, XXH3_128bits(bytes->bytes, bytes->length));
    return digest;
}

const char *name_leaf(const char *name) {
    const char *leaf = name;
    for (const char *at = name; *at; at++)
        if (*at == '.' || *at == '/' || (*at == ':' && at > name && at[-1] == ':'))
            leaf = at + 1;
    return leaf;
}

RowId pool_find_name(Db *db, Str name) {
    return SQL_NUMBER(db, "SELECT id FROM names WHERE text = ?", SQL_TEXT(name));
}

Str pool_name_of(Db *db, RowId id) {
    AUTO(rows_close) Rows rows = SQL_QUERY(db, "SELECT text FROM names WHERE id = ?", SQL_INT(id));
    return rows_next(&rows) ? row_str(&rows, 0) : NULL;
}

RowId pool_name(Db *db, Str name) {
    if (!name)
        return 0;
    RowId id = pool_find_name(db, name);
    if (id)
        return id;
    const char *leaf = name_leaf(name);
    return SQL_INSERT(db, "INSERT INTO names(text, leaf) VALUES(?, ?)", SQL_TEXT(name),
                      SQL_TEXT(leaf == name ? NULL : leaf));
}

RowId pool_content(Db *db, const Text *bytes) {
    Digest digest = digest_of(bytes);
    SqlValue key = SQL_BLOB(&digest, sizeof digest);
    RowId id = SQL_NUMBER(db, "SELECT id FROM contents WHERE digest = ?", key);
    if (id)
        return id;
    return SQL_INSERT(db, "INSERT INTO contents(digest, bytes) VALUES(?, ?)", key,
                      SQL_BLOB(text_string(bytes), bytes->length));
}

void pool_sweep(Db *db) {
    sql_script(db, "DELETE FROM contents WHERE id NOT IN"
                   " (SELECT signature FROM spans UNION SELECT content FROM line_tables);"
                   "DELETE FROM names WHERE id NOT IN"
                   " (SELECT name FROM spans UNION SELECT scope FROM spans"
                   "  UNION SELECT parent FROM spans UNION SELECT file FROM line_tables"
                   "  UNION SELECT name FROM changes UNION SELECT owner FROM changes)");
}
