#include "db/sql.h"

#include <string.h>

void db_fail(Db *db, const char *format, ...) {
    if (db->error)
        return;
    AUTO(text_free) Text message = {0};
    TEXT_PRINT_ARGUMENTS(&message, format);
    db->error = error_new("%s: %s", db->path, text_string(&message));
}

Str sql_failure(const Db *db) {
    int code = sqlite3_errcode(db->handle), cause = sqlite3_system_errno(db->handle);
    if (code == SQLITE_NOTADB)
        return "not a sigtrail database";
    /* "disk I/O error" alone would hide a stale NFS handle or a quota. */
    bool has_cause = cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);
    return str_format("%s%s%s", sqlite3_errmsg(db->handle), has_cause ? ": " : "",
                      has_cause ? strerror(cause) : "");
}

static bool succeeded(Db *db, int status) {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    db_fail(db, "%s", sql_failure(db));
    return false;
}

static int bind_value(sqlite3_stmt *statement, int index, SqlValue value) {
    if (value.type == SQLITE_INTEGER)
        return sqlite3_bind_int64(statement, index, value.number);
    if (value.type == SQLITE_TEXT)
        return sqlite3_bind_text(statement, index, value.bytes, -1, SQLITE_STATIC);
    return sqlite3_bind_blob64(statement, index, value.bytes, (uint64_t)value.number,
                               SQLITE_STATIC);
}

Rows sql_query(Db *db, const char *statement, const SqlValue *values) {
    enum { MANY_QUERIES = 2000 }; /* they come back to the same pages */
    if (db->is_reader && ++db->query_count == MANY_QUERIES)
        sql_script(db, "PRAGMA cache_size = -8000");
    Rows rows = {db, map_get(&db->prepared, statement)};
    if (!db->error && !rows.statement &&
        succeeded(db, sqlite3_prepare_v2(db->handle, statement, -1, &rows.statement, NULL)))
        map_put(&db->prepared, statement, rows.statement);
    for (int i = 0; !db->error && values[i].type; i++)
        succeeded(db, bind_value(rows.statement, i + 1, values[i]));
    return rows;
}

void sql_script(Db *db, const char *script) {
    if (!db->error)
        succeeded(db, sqlite3_exec(db->handle, script, NULL, NULL, NULL));
}

void sql_forget(Db *db) {
    KnownRows *known = &db->known;
    Map *maps[] = {&known->name_ids,        &known->piece_ids,    &known->list_ids,
                   &known->change_type_ids, &known->names,        &known->texts,
                   &known->members,         &known->change_types, &known->space_ids,
                   &known->spaces,          &known->prefix_ids,   &known->prefixes};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    arena_free(&known->arena);
    *known = (KnownRows){0};
}

void sql_begin_write(Db *db) {
    sql_forget(db);
    sql_script(db, "BEGIN IMMEDIATE");
}

Error *sql_commit(Db *db) {
    sql_script(db, "COMMIT");
    Error *error = db->error;
    if (error)
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    db->error = NULL;
    sql_forget(db);
    return error;
}

bool rows_next(Rows *rows) {
    if (rows->db->error)
        return false;
    int status = sqlite3_step(rows->statement);
    return succeeded(rows->db, status) && status == SQLITE_ROW;
}

void rows_close(Rows *rows) {
    sqlite3_reset(rows->statement);
}

int64_t rows_finish(Rows rows) {
    int64_t number = rows_next(&rows) ? row_number(&rows, 0) : 0;
    rows_close(&rows);
    return number;
}
