#include "db/changes.h"

#include "db/change_texts.h"
#include "db/columns.h"
#include "db/names.h"
#include "db/pool.h"

const char *const stored_impacts[IMPACT_BITS] = {"binary", "source", "risk"};

const char *const stored_circumstances[CIRCUMSTANCE_COUNT] = {
#define CIRCUMSTANCE(id, name, ...) name,
#include "signatures/diff/rules.def"
};

const char *const stored_kinds[CHANGE_KIND_COUNT] = {
#define RULE(id, kind, ...) kind,
#include "signatures/diff/rules.def"
};

enum { STRINGS_PER_DETAIL = 4 };

static RowId store_type(Db *db, const ChangeType *type) {
    Str key = str_format("%s|%s|%s|%s|%s|%d%d", type->space, type->kind, type->circumstances,
                         type->impact, type->hint_kind, type->is_public, type->folded);
    size_t *id = map_counter(&db->known.change_type_ids, key);
    const SqlValue values[] = {SQL_TEXT(type->space),         SQL_TEXT(type->kind),
                               SQL_TEXT(type->circumstances), SQL_TEXT(type->impact),
                               SQL_INT(type->is_public),      SQL_INT(type->folded),
                               SQL_TEXT(type->hint_kind),     {0}};
    if (!*id)
        *id = (size_t)rows_finish(sql_query(
            db,
            "SELECT id FROM change_types WHERE (space, kind, circumstances, impact, public,"
            " folded, hint_kind) = (?, ?, ?, ?, ?, ?, ?)",
            values));
    if (!*id) {
        rows_finish(sql_query(db, "INSERT INTO change_types VALUES(NULL,?,?,?,?,?,?,?)", values));
        *id = (size_t)sqlite3_last_insert_rowid(db->handle);
    }
    return (RowId)*id;
}

/* These strings are mostly stored names anyway. */
static Text store_names(Db *db, StrList names) {
    Text ids = {0};
    FOR_EACH (name, names)
        id_list_add(&ids, name_store(db, *name));
    return ids;
}

static StrList row_names(const Rows *rows, int column, Arena *arena) {
    AUTO_VEC RowIdVec ids = {0};
    AUTO_VEC StrVec names = {0};
    row_ids(rows, column, &ids);
    FOR_EACH (id, ids)
        VEC_PUSH(&names, name_load(rows->db, *id));
    return str_vec_keep(&names, arena);
}

void change_row_insert(Db *db, RowId comparison, size_t ordinal, const ChangeRow *row) {
    RowId type = store_type(db, &row->type), name = name_store(db, row->name);
    RowId owner = name_store(db, row->owner), file = name_store(db, row->file);
    RowId before = change_text_store(db, row->name, row->before),
          after = change_text_store(db, row->name, row->after);
    RowId member = pool_piece(db, row->member), hint = pool_piece(db, row->hint);
    AUTO(text_free) Text affects = store_names(db, row->affects);
    AUTO(text_free) Text details = store_names(db, row->details);
    SQL_RUN(db, "INSERT INTO changes VALUES(?,?,?,?,?,?,?,?,?,?,?,?,?,?)", SQL_INT(comparison),
            SQL_INT(ordinal), SQL_INT(type), SQL_INT(name), SQL_INT(owner),
            SQL_INT(str_equal(row->type.space, space_names[SPACE_SYMBOL])), SQL_INT(member),
            SQL_INT(before), SQL_INT(after), SQL_INT(hint), SQL_INT(file), SQL_INT(row->line),
            SQL_TEXT(affects.bytes), SQL_TEXT(details.bytes));
}

static void store_change(Db *db, RowId comparison, size_t ordinal, const Change *change) {
    AUTO_VEC StrVec details = {0};
    FOR_EACH (detail, change->details) {
        VEC_PUSH(&details, str_intern(detail_kind_names[detail->kind]));
        VEC_PUSH(&details, detail->subject);
        VEC_PUSH(&details, detail->before);
        VEC_PUSH(&details, detail->after);
    }
    ChangeRow row = {
        .type = {space_names[change->space], stored_kinds[change->kind],
                 words_from_bits(stored_circumstances, change->circumstances),
                 words_from_bits(stored_impacts, change->impact),
                 hint_kind_names[change->hint.kind], change->is_public, change->folded},
        .name = change->name,
        .owner = change->owner,
        .member = change->member,
        .before = change->before,
        .after = change->after,
        .hint = change->hint.subject,
        .file = change->file,
        .line = change->line,
        .affects = change->affects,
        .details = LIST_OF(details),
    };
    change_row_insert(db, comparison, ordinal, &row);
}

void changes_store(Db *db, RowId comparison, const ChangeVec *changes) {
    for (size_t i = 0; i < changes->count; i++)
        store_change(db, comparison, i, &changes->items[i]);
}

static unsigned row_impact(const Rows *rows, int column) {
    return (unsigned)bits_from_words(stored_impacts, COUNT_OF(stored_impacts),
                                     row_bytes(rows, column));
}

static DetailList row_details(const Rows *rows, int column, Arena *arena) {
    StrList strings = row_names(rows, column, arena);
    size_t stored = strings.count / STRINGS_PER_DETAIL, count = 0;
    Detail *details = stored ? arena_alloc(arena, stored * sizeof *details) : NULL;
    for (size_t i = 0; i < stored; i++) {
        const Str *at = &strings.items[i * STRINGS_PER_DETAIL];
        unsigned kind;
        if (try_known_name(rows->db, detail_kind_names, DETAIL_KIND_COUNT, at[0], &kind))
            details[count++] = (Detail){kind, at[1], at[2], at[3]};
    }
    return (DetailList){details, count};
}

/* What the changes of a type have in common; NULL for a kind that this sigtrail does not know. */
static const Change *read_type(Db *db, RowId id) {
    AUTO(rows_close) Rows rows = SQL_QUERY(db,
                                           "SELECT space, kind, hint_kind, circumstances, impact, "
                                           "public, folded FROM change_types WHERE id = ?",
                                           SQL_INT(id));
    unsigned space, kind, hint;
    if (!rows_next(&rows) ||
        !try_known_name(db, space_names, SPACE_COUNT, row_bytes(&rows, 0), &space) ||
        !try_known_name(db, stored_kinds, CHANGE_KIND_COUNT, row_bytes(&rows, 1), &kind))
        return NULL;
    bool has_hint =
        try_known_name(db, hint_kind_names, HINT_KIND_COUNT, row_bytes(&rows, 2), &hint);
    Change common = {
        .space = space,
        .kind = kind,
        .hint = {hint, NULL},
        .circumstances =
            bits_from_words(stored_circumstances, CIRCUMSTANCE_COUNT, row_bytes(&rows, 3)),
        .impact = row_impact(&rows, 4),
        .is_public = row_number(&rows, 5) != 0,
        .folded = row_number(&rows, 6) != 0,
    };
    const Change *kept = arena_copy(&db->known.arena, &common, sizeof common);
    if (has_hint) /* an unknown word is noted for each answer */
        map_slot(&db->known.change_types, (uintptr_t)id)->constant = kept;
    return kept;
}

/* False for a change of a kind that this sigtrail does not know. */
static bool read_change(const Rows *rows, Arena *arena, Change *change) {
    Db *db = rows->db;
    RowId type = row_number(rows, 2);
    const MapValue *known = map_find_id(&db->known.change_types, type);
    const Change *common = known ? known->constant : read_type(db, type);
    Str name = common ? row_name(rows, 3) : NULL;
    if (!name)
        return false;
    *change = *common;
    change->name = name;
    change->owner = row_name(rows, 4);
    change->member = pool_text_of(db, row_number(rows, 5));
    change->before = change_text_load(db, name, row_number(rows, 6));
    change->after = change_text_load(db, name, row_number(rows, 7));
    change->hint.subject =
        change->hint.kind == HINT_NONE ? NULL : pool_text_of(db, row_number(rows, 8));
    change->file = row_name(rows, 9);
    change->line = (uint32_t)row_number(rows, 10);
    change->affects = row_names(rows, 11, arena);
    change->details = row_details(rows, 12, arena);
    return true;
}

#define SELECT_CHANGES                                                                             \
    "SELECT older, newer, type, name, owner, member, old_text, new_text, hint, file, line,"        \
    " affects, details FROM changes CROSS JOIN comparisons ON comparisons.id = comparison"

#define MAY_CONCERN_MEMBER " AND (?3 OR member = 0 OR (?2 AND ?2 IN (member, hint)))"

void changes_named(Db *db, const Catalog *catalog, Str name, Str member, Arena *arena,
                   StoredChangeVec *found) {
    RowId id = name_find(db, name), member_id = id && member ? pool_find_piece(db, member) : 0;
    AUTO(rows_close) Rows rows = SQL_QUERY(
        db,
        SELECT_CHANGES
        " WHERE name = ?1" MAY_CONCERN_MEMBER " UNION ALL " SELECT_CHANGES
        " WHERE owner = ?1 AND owner <> 0 AND NOT is_symbol AND name <> ?1" MAY_CONCERN_MEMBER,
        SQL_INT(id), SQL_INT(member_id), SQL_INT(!member));
    while (id && rows_next(&rows)) {
        const StoredRelease *old = catalog_release(catalog, row_number(&rows, 0));
        const StoredRelease *new = catalog_release(catalog, row_number(&rows, 1));
        Change change;
        if (old && new &&read_change(&rows, arena, &change))
            VEC_PUSH(found, (StoredChange){old, new, change});
    }
}

void changes_between(Db *db, const StoredRelease *old, const StoredRelease *new, Str kinds,
                     bool with_compatible, Arena *arena, ChangeVec *found) {
    AUTO(rows_close) Rows rows = SQL_QUERY(
        db,
        SELECT_CHANGES
        " WHERE comparison IN (SELECT id FROM comparisons WHERE older = ?1 AND newer = ?2)"
        " AND type IN (SELECT id FROM change_types"
        " WHERE (?3 IS NULL OR instr(?3, ' ' || kind || ' ')) AND (?4 OR impact <> ''))",
        SQL_INT(old->id), SQL_INT(new->id), SQL_TEXT(kinds), SQL_INT(with_compatible));
    for (Change change; rows_next(&rows);)
        if (read_change(&rows, arena, &change))
            VEC_PUSH(found, change);
}

bool changes_are_known(Db *db, RowId comparison) {
    AUTO(rows_close) Rows rows = SQL_QUERY(
        db,
        "SELECT kind FROM change_types WHERE id IN (SELECT type FROM changes WHERE comparison = ?)",
        SQL_INT(comparison));
    while (rows_next(&rows))
        if (name_index(stored_kinds, CHANGE_KIND_COUNT, row_bytes(&rows, 0)) < 0)
            return false;
    return true;
}

void changes_count(Db *db, RowId comparison, size_t counts[SEVERITY_COUNT]) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db,
                  "SELECT impact, count(*) FROM changes CROSS JOIN change_types ON id = type"
                  " WHERE comparison = ? AND public AND NOT folded GROUP BY impact",
                  SQL_INT(comparison));
    while (rows_next(&rows))
        counts[severity_of(row_impact(&rows, 0))] += (size_t)row_number(&rows, 1);
}
