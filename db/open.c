/* Finds, opens and closes the database file, and migrates its schema on opening. */
#include "db/catalog.h"
#include "db/schema.h"
#include "support/console.h"
#include "support/file.h"
#include "support/path.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WRITER_CACHE "PRAGMA cache_size = -32768"

static const char in_memory[] = ":memory:";
static const char no_place[] = "no place for the database (--db or SIGTRAIL_DB chooses one)";

/* NULL if the user named none. */
static Str named_path(const char *given) {
    const char *named = given ? given : getenv("SIGTRAIL_DB");
    return named && *named ? str_intern(named) : NULL;
}

static Error *choose_path(const char *given, Str *path) {
    if ((*path = named_path(given)))
        return NULL;
    Str folder = NULL;
    TRY(error_in(no_place, folder_for_user("XDG_DATA_HOME", ".local/share", &folder)));
    *path = path_join(folder, "sigtrail.db");
    return NULL;
}

bool db_exists(const char *path) {
    Str chosen = NULL;
    return !choose_path(path, &chosen) && file_exists(chosen);
}

bool file_is_database(const char *path) {
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic];
    AUTO(descriptor_close) int file = file_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    return file >= 0 && read(file, start, sizeof start) == sizeof start &&
           memcmp(start, magic, sizeof magic) == 0;
}

static int wait_for_lock(void *context, int retries) {
    Db *db = context;
    if (!retries)
        db->wait = (LockWait){.subject = db->path, .limit = db->wait.limit};
    Error *error = lock_wait(&db->wait);
    db->error = db->error ? db->error : error;
    return !error;
}

/* The file beside the database that holds an unfinished write. */
static bool has_journal(Str given, const char *suffix) {
    /* SQLite puts it beside a symlink's target */
    AUTO_FREE char *path = realpath(given, NULL);
    return path && file_exists(str_format("%s-%s", path, suffix));
}

static bool is_read_only(Str given) {
    AUTO_FREE char *path = realpath(given, NULL);
    return path && (access(path, W_OK) != 0 || access(path_dirname(path), W_OK) != 0);
}

/* Percent-encodes the characters that are special in an SQLite URI. */
static Str uri_of(Str path) {
    AUTO(text_free) Text uri = {0};
    text_add(&uri, *path == '/' ? "file://" : "file:./");
    for (const char *at = path; *at; at++) {
        if (*at == '%' || *at == '?' || *at == '#')
            text_printf(&uri, "%%%02x", *at);
        else
            text_add_char(&uri, *at);
    }
    return text_intern(&uri);
}

/* Replaces any earlier connection, which must have no prepared statement. */
static Error *connect_to(Db *db, Str uri) {
    sqlite3_close(db->handle);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(uri, &db->handle, flags, NULL) != SQLITE_OK)
        return error_new("%s: %s", db->path, sql_failure(db));
    return NULL;
}

/* Closing a second descriptor would drop this process's locks, so SQLite's own is used. */
static sqlite3_file *file_of(const Db *db) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(db->handle, "main", SQLITE_FCNTL_FILE_POINTER, (void *)&file);
    return file;
}

/* SQLite reports a lock that cannot be had at all as one that is taken. */
static bool has_locks(const Db *db) {
    sqlite3_file *file = file_of(db);
    errno = 0;
    if (file->pMethods->xLock(file, SQLITE_LOCK_SHARED) != SQLITE_OK)
        return !lock_is_unsupported(errno);
    file->pMethods->xUnlock(file, SQLITE_LOCK_NONE);
    return true;
}

/* Whether it is a file of ours with a write-ahead log, by SQLite's file header. */
static bool uses_wal(const Db *db) {
    enum { WRITE_VERSION = 18, WAL = 2, APPLICATION = 68 };
    unsigned char header[APPLICATION + sizeof(uint32_t)];
    uint32_t application = htonl(APPLICATION_ID);
    sqlite3_file *file = file_of(db);
    return file->pMethods->xRead(file, header, sizeof header, 0) == SQLITE_OK &&
           header[WRITE_VERSION] == WAL &&
           memcmp(header + APPLICATION, &application, sizeof application) == 0;
}

/* Changing the journal's mode does not call the busy handler. Connecting anew drops the locks that
 * another process which tries the same would wait for. */
static Error *change_journal(Db *db, const char *pragmas) {
    while (sqlite3_exec(db->handle, pragmas, NULL, NULL, NULL) == SQLITE_BUSY) {
        TRY(connect_to(db, uri_of(db->path)));
        TRY(lock_wait(&db->wait));
    }
    return connect_to(db, uri_of(db->path));
}

static Error *refuse_without_locks(const Db *db) {
    return error_coded(ERROR_SYSTEM,
                       "%s: the file system has no locks, so a write could damage the database; "
                       "keep it on a local disk (--db or SIGTRAIL_DB), and query a copy here",
                       db->path);
}

/*
 * A write-ahead log lets queries run during a write, but its index is memory that all users of the
 * file share, which two machines cannot do. So a network file system gets a rollback journal.
 */
static Error *connect_to_file(Db *db, DbAccess access, bool is_new) {
    TRY(connect_to(db, uri_of(db->path)));
    bool can_lock = has_locks(db), is_on_network = file_is_on_network(db->path);
    bool can_write = !is_read_only(db->path), has_log = has_journal(db->path, "wal");
    if (!can_lock && (access == DB_WRITE || has_log || has_journal(db->path, "journal")))
        return refuse_without_locks(db);
    if (!can_write && !has_log && access == DB_WRITE)
        return error_new("%s: the database or its folder is read-only", db->path);
    /* Even a reader needs a log, which cannot be created for a read-only copy. */
    if (!can_lock || (!can_write && !has_log && uses_wal(db)))
        return connect_to(db, str_format("%s?immutable=1&mode=ro", uri_of(db->path)));
    /* In exclusive mode, the log's index is private memory. */
    if (is_on_network && can_write && uses_wal(db))
        TRY(change_journal(db, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE"));
    if (!is_on_network && is_new)
        TRY(change_journal(db, "PRAGMA journal_mode = WAL"));
    sqlite3_busy_handler(db->handle, wait_for_lock, db);
    return NULL;
}

/* A query creates nothing: where nothing was stored yet, it gets an empty database in memory. */
static Error *connect_to_absent(Db *db, const char *given, DbAccess access) {
    if (access == DB_INSPECT || (access == DB_READ && given && *given))
        return error_new("%s: no such database; 'sigtrail track' and 'sigtrail add' create one",
                         db->path);
    if (access == DB_WRITE) {
        TRY(error_in(no_place, folder_create(path_dirname(db->path))));
        return connect_to_file(db, access, true);
    }
    if (named_path(given) && access != DB_TO_FILL)
        console_note("the database %s does not exist yet", db->path);
    return connect_to(db, in_memory);
}

static Error *find_and_connect(Db *db, const char *given, DbAccess access) {
    struct stat status;
    Error *error = choose_path(given, &db->path);
    db->wait =
        (LockWait){.subject = db->path,
                   .limit = access == DB_WRITE ? LIMIT_LOCK_SECONDS : LIMIT_QUERY_LOCK_SECONDS};
    if (!error && stat(db->path, &status) != 0) {
        if (errno == ENOENT)
            return connect_to_absent(db, given, access);
        error = error_in(no_place, error_from_errno(db->path));
    }
    bool is_optional = access == DB_OPTIONAL || access == DB_TO_FILL || access == DB_PREVIEW;
    if (error)
        return is_optional && !named_path(given) ? connect_to(db, in_memory) : error;
    if (S_ISDIR(status.st_mode))
        return error_new("%s: is a folder, not a database", db->path);
    /* SQLite would put its journal beside /dev/null. */
    if (!S_ISREG(status.st_mode) && access == DB_WRITE)
        return error_new("%s: is not a regular file, so it cannot hold a database", db->path);
    if (!status.st_size && access == DB_INSPECT)
        return error_new("%s: is empty, not a sigtrail database", db->path);
    if (!status.st_size && access != DB_WRITE)
        return connect_to(db, in_memory);
    return connect_to_file(db, access, !status.st_size);
}

static void disconnect(Db *db) {
    for (sqlite3_stmt *statement; db->handle && (statement = sqlite3_next_stmt(db->handle, NULL));)
        sqlite3_finalize(statement);
    sqlite3_close(db->handle);
    map_free(&db->prepared);
}

/* Goes on with a copy in a temporary file, which SQLite deletes. */
static Error *switch_to_copy(Db *db) {
    Db copy = {.path = db->path};
    Error *error = connect_to(&copy, "");
    sqlite3_backup *backup =
        error ? NULL : sqlite3_backup_init(copy.handle, "main", db->handle, "main");
    bool is_whole = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    sqlite3_backup_finish(backup);
    if (!error && !is_whole)
        error = error_new("%s: cannot be copied to migrate it: %s", db->path, sql_failure(&copy));
    disconnect(db);
    db->handle = copy.handle;
    return error;
}

static Error *migrate(Db *db) {
    sql_script(db, WRITER_CACHE);
    sql_begin_write(db);
    schema_migrate(db);
    return sql_commit(db);
}

size_t db_size(Db *db) {
    return (size_t)SQL_NUMBER(
        db, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
}

void db_compact(Db *db) {
    Error *earlier = db->error;
    sqlite3_exec(db->handle, "VACUUM", NULL, NULL, NULL);
    db->error = earlier;
}

static Error *migrate_in_place(Db *db) {
    TRY(error_in("migrating to the current schema", migrate(db)));
    db_compact(db);
    return NULL;
}

/* A query neither waits for a writer nor fails for want of room beside the file. */
static bool try_migrating(Db *db) {
    sqlite3_busy_handler(db->handle, NULL, NULL);
    bool is_migrated = !is_read_only(db->path) && !migrate_in_place(db);
    sqlite3_busy_handler(db->handle, wait_for_lock, db);
    if (!is_migrated)
        console_note("%s has an older schema and cannot be written now, so each query is slow; "
                     "'sigtrail db refresh' migrates it",
                     db->path);
    return is_migrated;
}

static Error *ensure_schema(Db *db, DbAccess access) {
    SchemaState state = schema_state(db);
    if (state == SCHEMA_CURRENT || db->error)
        return db->error;
    if (state == SCHEMA_NONE)
        return migrate(db);
    if (access == DB_WRITE)
        return migrate_in_place(db);
    if (access != DB_INSPECT && access != DB_PREVIEW && try_migrating(db))
        return NULL;
    TRY(switch_to_copy(db));
    return error_in("migrating a temporary copy", migrate(db));
}

static Error *open_file(Db *db, const char *path, DbAccess access) {
    bool writes = access == DB_WRITE || access == DB_UPDATE;
    if (access == DB_UPDATE)
        access = db_exists(path) ? DB_WRITE : DB_READ;
    TRY(find_and_connect(db, path, access));
    TRY(ensure_schema(db, access));
    /* BEGIN gives a reader one consistent view until it closes. A short query touches most pages
     * once, so reusing a small cache is faster than filling a large one; sql_query enlarges it. */
    db->is_reader = !writes;
    sql_script(db, db->is_reader ? "PRAGMA cache_size = -200; BEGIN" : WRITER_CACHE);
    /* With a rollback journal, queries wait from the first page that is written to the commit. */
    if (access == DB_WRITE && file_is_on_network(db->path))
        sql_script(db, "PRAGMA cache_spill = -262144");
    return db->error;
}

Error *db_open(const char *path, DbAccess access, Db **db) {
    static bool is_configured;
    /* Counting memory takes a lock for each allocation. */
    if (!is_configured)
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    is_configured = true;
    *db = memory_zeroed(1, sizeof **db);
    Error *error = open_file(*db, path, access);
    if (error)
        db_close(db);
    return error;
}

void db_close(Db **db) {
    if (!*db)
        return;
    disconnect(*db);
    sql_forget(*db);
    FOR_EACH (catalog, (*db)->catalogs)
        catalog_free(*catalog);
    VEC_FREE(&(*db)->catalogs);
    VEC_FREE(&(*db)->unknown_words);
    arena_free(&(*db)->arena);
    free(*db);
    *db = NULL;
}
