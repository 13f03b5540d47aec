/* Finds, opens and closes the database file, and migrates its schema on opening. */
#include "db/schema.h"
#include "support/console.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RETRY_MILLISECONDS = 20, RETRIES_BEFORE_NOTE = 250 };

static const char no_place[] = "no place for the database (--db or SIGTRAIL_DB chooses one)";

static Error *choose_path(const char *given, Str *path) {
    const char *named = given ? given : getenv("SIGTRAIL_DB");
    if (named && *named) {
        *path = str_intern(named);
        return NULL;
    }
    Str folder = NULL;
    TRY(error_in(no_place, folder_for_user("XDG_DATA_HOME", ".local/share", &folder)));
    *path = path_join(folder, "sigtrail.db");
    return NULL;
}

bool db_exists(const char *path) {
    Str chosen = NULL;
    return !choose_path(path, &chosen) && file_exists(chosen);
}

/* A lock is released when its process dies, so the wait needs no timeout. */
static int wait_for_lock(void *context, int retries) {
    if (retries == RETRIES_BEFORE_NOTE)
        console_note("waiting for another writer of %s", ((Db *)context)->path);
    sqlite3_sleep(RETRY_MILLISECONDS);
    return true;
}

/* Even a reader needs a WAL file, which cannot be created for a read-only copy. */
static bool is_read_only_copy(Str given) {
    /* SQLite puts the WAL beside a symlink's target */
    AUTO_FREE char *path = realpath(given, NULL);
    return path && (access(path, W_OK) != 0 || access(path_dirname(path), W_OK) != 0) &&
           !file_exists(str_format("%s-wal", path));
}

/* Percent-encodes the characters that are special in an SQLite URI. */
static Str uri_of(Str path, bool immutable) {
    AUTO(text_free) Text uri = {0};
    text_add(&uri, *path == '/' ? "file://" : "file:./");
    for (const char *at = path; *at; at++) {
        if (*at == '%' || *at == '?' || *at == '#')
            text_printf(&uri, "%%%02x", *at);
        else
            text_add_char(&uri, *at);
    }
    text_add(&uri, immutable ? "?immutable=1" : "");
    return text_intern(&uri);
}

static Error *connect_to_file(Db *db, DbAccess access) {
    if (file_is_folder(db->path))
        return error_new("%s: is a folder, not a database", db->path);
    struct stat status;
    if (access == DB_INSPECT && stat(db->path, &status) != 0)
        return error_from_errno(db->path);
    if (access == DB_INSPECT && !status.st_size)
        return error_new("%s: is empty, not a sigtrail database", db->path);
    if (!file_exists(db->path))
        TRY(error_in(no_place, folder_create(path_dirname(db->path))));
    bool immutable = is_read_only_copy(db->path);
    if (immutable && access == DB_WRITE)
        return error_new("%s: the database or its folder is read-only", db->path);
    int mode = immutable ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    if (sqlite3_open_v2(uri_of(db->path, immutable), &db->handle,
                        mode | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return error_new("%s: %s", db->path, sqlite3_errmsg(db->handle));
    sqlite3_busy_handler(db->handle, wait_for_lock, db);
    return NULL;
}

static Error *ensure_schema(Db *db) {
    if (schema_is_current(db) || db->error)
        return db->error;
    /* This pragma returns SQLITE_BUSY without calling the busy handler. */
    while (sqlite3_exec(db->handle, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) == SQLITE_BUSY)
        sqlite3_sleep(RETRY_MILLISECONDS);
    sql_begin_write(db);
    schema_migrate(db);
    return sql_commit(db);
}

static Error *open_file(Db *db, const char *path, DbAccess access) {
    TRY(choose_path(path, &db->path));
    TRY(connect_to_file(db, access));
    TRY(ensure_schema(db));
    /* BEGIN gives a reader one consistent view until it closes. A reader touches most pages once,
     * so reusing a small cache is faster than filling a large one. */
    sql_script(db, access != DB_WRITE ? "PRAGMA cache_size = -400; BEGIN"
                                      : "PRAGMA cache_size = -32768");
    return db->error;
}

Error *db_open(const char *path, DbAccess access, Db **db) {
    *db = memory_zeroed(1, sizeof **db);
    Error *error = open_file(*db, path, access);
    if (error)
        db_close(db);
    return error;
}

void db_close(Db **db) {
    if (!*db)
        return;
    sqlite3 *handle = (*db)->handle;
    for (sqlite3_stmt *statement; handle && (statement = sqlite3_next_stmt(handle, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(handle);
    map_free(&(*db)->prepared);
    VEC_FREE(&(*db)->unknown_words);
    arena_free(&(*db)->arena);
    free(*db);
    *db = NULL;
}
