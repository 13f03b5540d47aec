/*
 * Damages rows of a database, which is then queried, checked and written to. SQLite's pages stay
 * valid. The first part damages one of schema 2. If there is a second, that instead damages the
 * last release's, of schema 1, before it is migrated.
 *
 * A line is "TABLE COLUMN ROW ACTION": "=TEXT" replaces the value, "~OFFSET TEXT" overwrites some
 * of its bytes, "x" deletes the row, and all else stores NULL. An unknown name picks any.
 */
#include "db/bundle/exchange.h"
#include "db/sql.h"
#include "report/history.h"
#include "signatures/model/snapshot_format.h"
#include "support/file.h"
#include "support/path.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static const char third[] = SNAPSHOT_MAGIC "1\n"
                                           "release package=demo version=3.0 variant=x86_64\n"
                                           "evidence symbols dwarf headers python\n"
                                           "source FAST enumerator owner=mode value=7 file=demo.h\n"
                                           "end\n";

static void add_release(Db *db, const char *version, Error **error) {
    AUTO(snapshot_free) Snapshot snapshot = {0};
    require_success(snapshot_parse(third, strlen(third), &snapshot));
    snapshot.release.version = str_intern(version);
    Str items[] = {str_intern("numpy>=2")};
    snapshot.requirements =
        (ReleaseRequirements){str_intern("pypi"), str_intern(">=3.9"), {items, COUNT_OF(items)}};
    *error = db_add(db, &snapshot, true, &(Receipt){0});
}

static Str write_database(const Text *image) {
    Str path = path_join(fuzz_folder(), "sigtrail.db");
    file_remove_tree(str_format("%s-wal", path));
    return fuzz_file(image, FILE_HEADER, "sigtrail.db").path;
}

static const Text *intact_image(bool is_old) {
    static Text old, current;
    if (!old.length) {
        require_success(file_read(RELEASED_DATABASE, &old));
        Str path = write_database(&old);
        Db *db = NULL;
        Error *error = db_open(path, DB_WRITE, &db);
        require_success(error);
        add_release(db, "3.0", &error);
        require_success(error);
        require_success(db_track_save(db, &(Tracked){"demo", "pypi:demo", {&path, 1}}));
        require_success(db_note_missing(db, (Selection){"demo", "1.5", "x86_64"}, "gone"));
        db_close(&db);
        require_success(file_read(path, &current));
    }
    return is_old ? &old : &current;
}

static int add_name(void *names, int count, char **values, char **columns) {
    (void)count, (void)columns;
    VEC_PUSH((StrVec *)names, str_intern(values[0]));
    return 0;
}

static Str take_name(const StrVec *names, char **line) {
    Str word = str_intern(*line ? strsep(line, " ") : "");
    return str_vec_contains(names, word)
               ? word
               : names->items[XXH3_64bits(word, str_length(word)) % names->count];
}

/* A change that a constraint forbids does nothing. */
static void apply(sqlite3 *handle, const StrVec *tables, char *line) {
    Str table = take_name(tables, &line);
    AUTO_VEC StrVec columns = {0};
    sqlite3_exec(handle, str_format("SELECT name FROM pragma_table_info('%s')", table), add_name,
                 &columns, NULL);
    Str column = take_name(&columns, &line);
    if (!line)
        return;
    unsigned row = (unsigned)strtoul(line, &line, 10);
    line += *line == ' ';
    char action = *line;
    line += action != '\0';
    unsigned offset = action == '~' ? (unsigned)strtoul(line, &line, 10) % 64 : 0;
    line += action == '~' && *line == ' ';

    AUTO(text_free) Text sql = {0};
    if (action == 'x')
        text_printf(&sql, "DELETE FROM %s", table);
    else
        text_printf(&sql, "UPDATE %s SET %s = ", table, column);
    if (action == '~')
        text_printf(&sql,
                    "CAST(substr(CAST(%s AS BLOB), 1, %u) || ?1 || substr(CAST(%s AS BLOB), %zu)"
                    " AS BLOB)",
                    column, offset, column, offset + strlen(line) + 1);
    else if (action != 'x')
        text_add(&sql, action == '=' ? "?1" : "NULL");
    AUTO(text_free) Text all = {0};
    FOR_EACH (each, columns)
        text_printf(&all, "%s%s", all.length ? ", " : "", *each);
    text_printf(&sql,
                " WHERE (%s) IS (SELECT %s FROM %s LIMIT 1"
                " OFFSET %u %% (SELECT max(count(*), 1) FROM %s))",
                all.bytes, all.bytes, table, row, table);
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(handle, sql.bytes, -1, &statement, NULL) != SQLITE_OK)
        fuzz_fail("%s: %s", sql.bytes, sqlite3_errmsg(handle));
    sqlite3_bind_text(statement, 1, line, -1, SQLITE_STATIC);
    sqlite3_step(statement);
    sqlite3_finalize(statement);
}

static void damage(Str path, Text *edits) {
    sqlite3 *handle = NULL;
    AUTO_VEC StrVec tables = {0};
    REQUIRE(sqlite3_open(path, &handle) == SQLITE_OK);
    sqlite3_exec(handle,
                 "PRAGMA synchronous = OFF; BEGIN;"
                 "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name",
                 add_name, &tables, NULL);
    for (char *rest = edits->bytes, *line; (line = strsep(&rest, "\n"));)
        if (*line)
            apply(handle, &tables, line);
    sqlite3_exec(handle, "COMMIT", NULL, NULL, NULL);
    sqlite3_close(handle);
}

/* A command would end at an error. Here the next one goes on with the same connection. */
static bool succeeds(Db *db, const Error *error) {
    db->error = NULL;
    return !error;
}

static void ask(Db *db, const char *text, Terminal *terminal) {
    AUTO(answer_free) Answer when = {0}, shown = {0};
    Query query = {.text = str_intern(text), .with_private = true};
    if (succeeds(db, db_when(db, &query, &when))) {
        text_when(terminal, &when, true);
        json_when(&when, terminal->out);
    }
    if (succeeds(db, db_show(db, &query, &shown)) &&
        succeeds(db, db_show_requirements(db, &query, &shown)))
        text_show(terminal, &shown);
}

static void query(Db *db) {
    AUTO(text_free) Text report = {0};
    Terminal terminal = {.out = &report};
    ask(db, "demo", &terminal);
    ask(db, "Shape", &terminal);
    ask(db, "load", &terminal);
    AUTO(answer_free) Answer found = {0}, changes = {0};
    if (succeeds(db, db_search(db, &(Query){.text = str_intern("a")}, &found)))
        text_search(&terminal, &found);
    if (succeeds(db,
                 db_changes(db, &(Query){.with_private = true, .with_folded = true}, &changes))) {
        text_changes(&terminal, &changes);
        json_changes(&changes, &report);
    }
    AUTO_VEC TrackedVec tracked = {0};
    succeeds(db, db_tracked(db, &tracked));
    AUTO(bundle_free) Bundle bundle = {0};
    AUTO_VEC Listing left_out = {0};
    succeeds(db, db_export(db, (Selection){.package = str_intern("demo")}, &bundle, &left_out));
    REQUIRE(!strchr(text_string(&report), '\x1b'));
}

/* Where `db verify` finds nothing, each release must load. */
static void verify(Db *db) {
    Verification verification = {0};
    AUTO_VEC Listing listing = {0};
    db_verify(db, &verification);
    if (!verification.problems.count)
        require_success(db_list(db, (Selection){0}, &listing));
    FOR_EACH (listed, listing) {
        AUTO(snapshot_free) Snapshot snapshot = {0};
        const Release *release = &listed->release;
        require_success(
            db_load(db, release->package, release->version, release->variant, &snapshot));
    }
    VEC_FREE(&verification.problems);
}

void fuzz(const char *bytes, size_t size) {
    Parts parts = {bytes, bytes + size};
    AUTO(text_free) Text of_current = parts_next(&parts), of_old = parts_next(&parts);
    Str path = write_database(intact_image(of_old.length));
    damage(path, of_old.length ? &of_old : &of_current);
    AUTO(db_close) Db *db = NULL;
    if (db_open(path, DB_WRITE, &db))
        return;
    query(db);
    verify(db);
    Error *error = NULL;
    add_release(db, "1.5", &error);
    succeeds(db, error);
    AUTO_VEC Listing removed = {0};
    succeeds(db, db_remove(db, selection_parse("demo@2.0", NULL), &removed));
}
