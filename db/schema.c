#include "db/schema.h"

#include "db/migration.h"
#include "db/spans.h"

enum { SCHEMA_VERSION = 2 };

/* What schema 1 may have already. */
static const char catalog_tables[] =
    "CREATE TABLE IF NOT EXISTS series(id INTEGER PRIMARY KEY, package TEXT NOT NULL,"
    " variant TEXT);"
    "CREATE INDEX series_by_package ON series(package);"

    "CREATE TABLE IF NOT EXISTS releases(id INTEGER PRIMARY KEY, series INT NOT NULL,"
    " position INT NOT NULL, version TEXT NOT NULL, origin TEXT, evidence TEXT NOT NULL,"
    " extractor INT NOT NULL, parser TEXT, parse_flags TEXT, entity_count INT NOT NULL,"
    " gap_count INT NOT NULL, digest BLOB NOT NULL, gaps BLOB, date TEXT);"
    "CREATE INDEX releases_by_series ON releases(series);"

    "CREATE TABLE IF NOT EXISTS tracked(package TEXT, source TEXT, arguments BLOB,"
    " PRIMARY KEY(package, source)) WITHOUT ROWID;"

    "CREATE TABLE IF NOT EXISTS missing(package TEXT, version TEXT, variant TEXT, reason TEXT,"
    " PRIMARY KEY(package, version, variant)) WITHOUT ROWID;"

    "CREATE TABLE IF NOT EXISTS unfinished(digest BLOB PRIMARY KEY, evidence TEXT NOT NULL);"

    "CREATE TABLE IF NOT EXISTS imports(package TEXT, location TEXT, checksum TEXT NOT NULL,"
    " digests BLOB NOT NULL, PRIMARY KEY(package, location));"

    "CREATE TABLE IF NOT EXISTS comparisons(id INTEGER PRIMARY KEY, older INT NOT NULL,"
    " newer INT NOT NULL, diff_version INT NOT NULL, UNIQUE(older, newer, diff_version));";

static const char content_tables[] =
    "CREATE TABLE contents(id INTEGER PRIMARY KEY, bytes BLOB, pieces TEXT);"
    "CREATE TABLE content_hashes(hash INT, id INT, PRIMARY KEY(hash, id)) WITHOUT ROWID;"

    "CREATE TABLE prefixes(id INTEGER PRIMARY KEY, hash INT, text TEXT);"
    "CREATE INDEX prefixes_by_hash ON prefixes(hash);"

    "CREATE TABLE names(id INTEGER PRIMARY KEY, prefix INT, tail TEXT);"
    "CREATE TABLE name_hashes(hash INT, prefix INT, id INT, PRIMARY KEY(hash, prefix, id))"
    " WITHOUT ROWID;"

    "CREATE TABLE spaces(id INTEGER PRIMARY KEY, word TEXT);"

    "CREATE TABLE spans(series INT, name INT, space INT, scope INT, since INT, until INT,"
    " signature INT, file INT, parent INT, fingerprint INT,"
    " PRIMARY KEY(series, name, space, scope, since)) WITHOUT ROWID;"
    "CREATE INDEX spans_by_parent ON spans(parent) WHERE parent > 0;"

    "CREATE TABLE name_series(block INT, series INT, PRIMARY KEY(block, series)) WITHOUT ROWID;"

    "CREATE TABLE line_tables(release INT, file INT, content INT, PRIMARY KEY(release, file))"
    " WITHOUT ROWID;"

    "CREATE TABLE requirements(digest BLOB PRIMARY KEY, pieces TEXT);"

    "CREATE TABLE change_types(id INTEGER PRIMARY KEY, space TEXT, kind TEXT, circumstances TEXT,"
    " impact TEXT, public INT, folded INT, hint_kind TEXT);"

    "CREATE TABLE changes(comparison INT, ordinal INT, type INT, name INT, owner INT,"
    " is_symbol INT, member INT, old_text INT, new_text INT, hint INT, file INT, line INT,"
    " affects TEXT, details TEXT, PRIMARY KEY(comparison, ordinal)) WITHOUT ROWID;"
    "CREATE INDEX changes_by_name ON changes(name);"
    "CREATE INDEX changes_by_owner ON changes(owner) WHERE owner <> 0 AND NOT is_symbol;";

#define CHANGE_TEXT(column)                                                                        \
    " (SELECT CASE WHEN " column " > 0 THEN text ELSE replace(replace(text, char(1), t.text),"     \
    " char(2), ltrim(t.tail, '.:/')) END FROM content_texts WHERE id = abs(" column                \
    ")) AS " column
#define CHANGE_TEXTS CHANGE_TEXT("old_text") "," CHANGE_TEXT("new_text")

/* Those without a v_ put names and texts together, with nothing but SQLite's own functions. */
static const char views[] =
    "CREATE VIEW name_texts AS SELECT id, head, tail, head || tail AS text FROM (SELECT id, tail,"
    " ifnull((SELECT text FROM prefixes WHERE id = prefix), '') AS head FROM names);"

    "CREATE VIEW content_texts AS SELECT id, ifnull(CAST(bytes AS TEXT),"
    " (SELECT group_concat(p.bytes, '') FROM json_each(c.pieces)"
    " CROSS JOIN contents p ON p.id = value)) AS text FROM contents c;"

    "CREATE VIEW v_releases AS SELECT package, variant, version, position, date, origin, evidence"
    " FROM releases JOIN series ON series.id = series;"

    "CREATE VIEW v_signatures AS SELECT package, variant, r.version, r.position,"
    " (SELECT word FROM spaces WHERE id = space) AS space,"
    " n.text AS name, (SELECT text FROM name_texts WHERE id = scope) AS scope,"
    " replace(replace(replace((SELECT text FROM content_texts WHERE id = signature),"
    " char(1), n.head), char(2), ifnull((SELECT text FROM content_texts WHERE id = file), '')),"
    " char(3), ifnull((SELECT text FROM name_texts WHERE id = abs(parent)), '')) AS signature"
    " FROM spans JOIN series ON series.id = spans.series JOIN name_texts n ON n.id = spans.name"
    " JOIN releases s ON s.id = since LEFT JOIN releases u ON u.id = until"
    " JOIN releases r ON r.series = spans.series AND r.position >= s.position"
    " AND (until = 0 OR r.position < u.position) WHERE spans." IS_API_SPAN ";"

    "CREATE VIEW change_texts AS SELECT comparison, ordinal, type, t.text AS name,"
    " (SELECT CAST(bytes AS TEXT) FROM contents WHERE id = member) AS member," CHANGE_TEXTS ","
    " (SELECT text FROM name_texts WHERE id = file) AS file, line"
    " FROM changes JOIN name_texts t ON t.id = changes.name;"

    "CREATE VIEW v_changes AS SELECT package,"
    " ifnull(series.variant, (SELECT variant FROM series WHERE id = o.series)) AS variant,"
    " o.version AS previous, n.version, n.position, n.date, space, kind,"
    " CASE WHEN instr(impact, 'binary') THEN 'abi-break'"
    " WHEN instr(impact, 'source') THEN 'api-break'"
    " WHEN impact <> '' THEN 'risk' ELSE 'compatible' END AS severity,"
    " name, member, old_text, new_text, file, line, public, folded"
    " FROM change_texts JOIN change_types ON change_types.id = type"
    " JOIN comparisons ON comparisons.id = comparison"
    " JOIN releases o ON o.id = older JOIN releases n ON n.id = newer"
    " JOIN series ON series.id = n.series;";

SchemaState schema_state(Db *db) {
    sql_script(db, "SAVEPOINT inspection"); /* another process may be creating the tables */
    int64_t application = SQL_NUMBER(db, "PRAGMA application_id");
    size_t version = (size_t)SQL_NUMBER(db, "PRAGMA user_version");
    if (application != APPLICATION_ID &&
        (application || version || SQL_NUMBER(db, "SELECT count(*) FROM sqlite_master")))
        db_fail(db, "not a sigtrail database");
    if (version > SCHEMA_VERSION)
        db_fail(db, "schema %zu is newer than this sigtrail reads (%d); upgrade it", version,
                SCHEMA_VERSION);
    sql_script(db, "RELEASE inspection");
    return version == SCHEMA_VERSION ? SCHEMA_CURRENT : version ? SCHEMA_OLD : SCHEMA_NONE;
}

void schema_migrate(Db *db) {
    SchemaState state = schema_state(db);
    if (state == SCHEMA_CURRENT)
        return;
    if (state == SCHEMA_OLD)
        migration_set_aside(db);
    sql_script(db, catalog_tables);
    sql_script(db, content_tables);
    if (state == SCHEMA_OLD)
        migration_copy(db);
    sql_script(db, views);
    sql_script(db, str_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                              APPLICATION_ID, SCHEMA_VERSION));
}
