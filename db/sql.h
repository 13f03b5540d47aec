/* A thin layer over SQLite with sticky errors. The first failure is kept in `error`; after it,
 * writes do nothing and queries are empty, so callers check once, at the end. */
#pragma once

#include "db/db.h"
#include "support/lock.h"
#include "support/text.h"

#include <sqlite3.h>

typedef int64_t RowId; /* 0: none */
typedef VEC(RowId) RowIdVec;

/* For a column whose sign is a flag. */
static inline RowId id_magnitude(RowId id) {
    return id < 0 && id != INT64_MIN ? -id : id;
}

static inline MapValue *map_find_id(const Map *map, RowId id) {
    return id ? map_find(map, (uintptr_t)id) : NULL;
}

/* Rows that were read or written, which saves looking them up again. */
typedef struct KnownRows {
    Map name_ids, prefix_ids, piece_ids, list_ids, space_ids, change_type_ids; /* by text */
    Map names, prefixes, texts, members, spaces, change_types;                 /* by id */
    Arena arena;
} KnownRows;

struct Db {
    sqlite3 *handle;
    Str path;
    Error *error;
    LockWait wait;
    Map prepared;         /* the address of SQL text -> its prepared statement */
    StrVec unknown_words; /* see try_known_name */
    KnownRows known;
    size_t query_count;
    bool is_reader;                 /* it sees one state of the file until it closes */
    VEC(struct Catalog *) catalogs; /* see catalog_borrow */
    Arena arena;                    /* for results that last as long as the connection */
};

typedef struct SqlValue {
    int type; /* SQLITE_INTEGER, SQLITE_TEXT or SQLITE_BLOB */
    int64_t number;
    const void *bytes; /* must outlive the rows; NULL binds null */
} SqlValue;

#define SQL_INT(value) ((SqlValue){SQLITE_INTEGER, (int64_t)(value), NULL})
#define SQL_TEXT(text) ((SqlValue){SQLITE_TEXT, -1, text})
#define SQL_BLOB(bytes, size) ((SqlValue){SQLITE_BLOB, (int64_t)(size), bytes})

typedef struct Rows {
    Db *db;
    sqlite3_stmt *statement;
} Rows;

/* These take a string literal of SQL, then a value for each parameter. Statements are cached by the
 * literal's address, so one literal cannot have two open queries. */
#define SQL_QUERY(db, ...) SQL_QUERY_(db, __VA_ARGS__, {0})
#define SQL_QUERY_(db, statement, ...) sql_query(db, statement, (SqlValue[]){__VA_ARGS__})
#define SQL_NUMBER(db, ...) rows_finish(SQL_QUERY(db, __VA_ARGS__))
#define SQL_RUN(db, ...) ((void)SQL_NUMBER(db, __VA_ARGS__))
#define SQL_INSERT(db, ...)                                                                        \
    (SQL_RUN(db, __VA_ARGS__), (RowId)sqlite3_last_insert_rowid((db)->handle))

Rows sql_query(Db *db, const char *statement, const SqlValue *values);

/* Runs statements that take no values. */
void sql_script(Db *db, const char *script);

/* sql_begin_write waits for other writers. If anything failed, sql_commit rolls back instead, and
 * returns and clears the error. */
void sql_begin_write(Db *db);
MUST_CHECK Error *sql_commit(Db *db);

/* Empties `db->known`. Outside a transaction, another process may give an id to another row. */
void sql_forget(Db *db);

/* Why the last call to SQLite failed. */
Str sql_failure(const Db *db);

/* Records a failure, unless there is one already. */
PRINTF_LIKE(2) void db_fail(Db *db, const char *format, ...);

bool rows_next(Rows *rows);
void rows_close(Rows *rows);

/* Closes the rows. Returns the first column of the first row, or 0 if there is no row. */
int64_t rows_finish(Rows rows);

static inline int64_t row_number(const Rows *rows, int column) {
    return sqlite3_column_int64(rows->statement, column);
}

/* Never NULL, always NUL-terminated, and valid until the next row. */
static inline const char *row_bytes(const Rows *rows, int column) {
    const char *bytes = (const char *)sqlite3_column_text(rows->statement, column);
    return bytes ? bytes : "";
}

/* Like row_bytes, but not NUL-terminated, which saves a copy. NULL if the value is empty. */
static inline const char *row_blob(const Rows *rows, int column) {
    return sqlite3_column_blob(rows->statement, column);
}

static inline size_t row_size(const Rows *rows, int column) {
    return (size_t)sqlite3_column_bytes(rows->statement, column);
}

static inline Str row_str(const Rows *rows, int column) {
    return str_intern((const char *)sqlite3_column_text(rows->statement, column));
}
