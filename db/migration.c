/* A row that refers to a missing one does not stop the migration, which would cost all other
 * packages. `db verify` names the damage afterwards. */
#include "db/migration.h"

#include "db/changes.h"
#include "db/columns.h"
#include "db/lines.h"
#include "db/names.h"
#include "db/requirements.h"
#include "db/spans.h"
#include "support/little_endian.h"

void migration_set_aside(Db *db) {
    sql_script(db, "DROP VIEW IF EXISTS v_releases; DROP VIEW IF EXISTS v_signatures;"
                   "DROP VIEW IF EXISTS v_changes;"
                   "DROP INDEX names_by_leaf; DROP INDEX spans_by_parent;"
                   "DROP INDEX changes_by_name; DROP INDEX changes_by_owner;"
                   /* Schema 1 has this table only once a release has requirements. */
                   "CREATE TABLE IF NOT EXISTS requirements(digest, list);"
                   /* Views that the user added must not follow the renamed tables, or stop us. */
                   "PRAGMA legacy_alter_table = ON;"
                   "ALTER TABLE names RENAME TO old_names;"
                   "ALTER TABLE contents RENAME TO old_contents;"
                   "ALTER TABLE spans RENAME TO old_spans;"
                   "ALTER TABLE line_tables RENAME TO old_line_tables;"
                   "ALTER TABLE requirements RENAME TO old_requirements;"
                   "ALTER TABLE changes RENAME TO old_changes");
}

static void copy_spans(Db *db) {
    AUTO(rows_close) Rows rows = SQL_QUERY(
        db,
        "SELECT series, space, since, until, fingerprint, n.text, s.text, p.text, bytes"
        " FROM old_spans LEFT JOIN old_names n ON n.id = name LEFT JOIN old_names s ON s.id = scope"
        " LEFT JOIN old_names p ON p.id = parent LEFT JOIN old_contents c ON c.id = signature");
    while (rows_next(&rows)) {
        Str name = row_str(&rows, 5);
        SpanRow span = {
            .key = {row_number(&rows, 0), name_store(db, name),
                    space_store(db, row_bytes(&rows, 1)), 0},
            .since = row_number(&rows, 2),
            .until = row_number(&rows, 3),
            .fingerprint = (Fingerprint)row_number(&rows, 4),
        };
        span.key.scope = name_store(db, row_str(&rows, 6));
        if (name && row_size(&rows, 8))
            span.signature = signature_store(db, name, row_str(&rows, 7), row_bytes(&rows, 8));
        if (name)
            span_row_insert(db, &span);
    }
}

static void copy_lines(Db *db) {
    enum { KEY = 6, LINE = 4 }; /* the bytes of a record */
    AUTO_VEC LineTable table = {0};
    AUTO(rows_close) Rows rows = SQL_QUERY(
        db, "SELECT release, text, bytes FROM old_line_tables LEFT JOIN old_names n ON n.id = file"
            " LEFT JOIN old_contents c ON c.id = content");
    while (rows_next(&rows)) {
        const unsigned char *bytes = (const unsigned char *)row_blob(&rows, 2);
        table.count = 0;
        for (size_t at = 0, size = row_size(&rows, 2); at + KEY + LINE <= size; at += KEY + LINE)
            VEC_PUSH(&table, (LineRecord){little_endian(bytes + at, KEY),
                                          (uint32_t)little_endian(bytes + at + KEY, LINE)});
        if (row_size(&rows, 1))
            line_table_store(db, row_number(&rows, 0), row_str(&rows, 1), &table);
    }
}

static void copy_changes(Db *db) {
    AUTO(rows_close) Rows rows = SQL_QUERY(
        db,
        "SELECT comparison, ordinal, space, kind, circumstances, impact, hint_kind, public,"
        " folded, n.text, o.text, member, old_text, new_text, hint, file, line, affects, details"
        " FROM old_changes LEFT JOIN old_names n ON n.id = name"
        " LEFT JOIN old_names o ON o.id = owner");
    while (rows_next(&rows)) {
        ChangeRow row = {
            .type = {row_bytes(&rows, 2), row_bytes(&rows, 3), row_bytes(&rows, 4),
                     row_bytes(&rows, 5), row_bytes(&rows, 6), row_number(&rows, 7) != 0,
                     row_number(&rows, 8) != 0},
            .name = row_str(&rows, 9),
            .owner = row_str(&rows, 10),
            .member = row_str(&rows, 11),
            .before = row_str(&rows, 12),
            .after = row_str(&rows, 13),
            .hint = row_str(&rows, 14),
            .file = row_str(&rows, 15),
            .line = row_number(&rows, 16),
            .affects = row_strings(&rows, 17, &db->known.arena),
            .details = row_strings(&rows, 18, &db->known.arena),
        };
        change_row_insert(db, row_number(&rows, 0), (size_t)row_number(&rows, 1), &row);
    }
}

static void copy_requirements(Db *db) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT id, list FROM releases JOIN old_requirements USING (digest)");
    while (rows_next(&rows))
        requirement_row_insert(db, row_number(&rows, 0), row_strings(&rows, 1, &db->known.arena));
}

void migration_copy(Db *db) {
    copy_spans(db);
    copy_lines(db);
    copy_changes(db);
    copy_requirements(db);
    sql_script(db, "DROP TABLE old_names; DROP TABLE old_contents; DROP TABLE old_spans;"
                   "DROP TABLE old_line_tables; DROP TABLE old_changes;"
                   "DROP TABLE old_requirements");
}
