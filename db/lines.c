/* A table has a record for each entity of the file, in the snapshot's order. */
#include "db/lines.h"

#include "db/pool.h"

#include <string.h>

typedef struct Record {
    unsigned char key[6];  /* a hash, to find one entity without loading the others */
    unsigned char line[4]; /* lowest byte first */
} Record;

static Record record_of(const Entity *entity) {
    uint64_t hash = XXH3_64bits(space_names[entity->space], strlen(space_names[entity->space]));
    hash = XXH3_64bits_withSeed(entity->name, str_length(entity->name), hash);
    if (entity->scope)
        hash = XXH3_64bits_withSeed(entity->scope, str_length(entity->scope), hash);
    Record record;
    for (size_t i = 0; i < sizeof record.key; i++)
        record.key[i] = (unsigned char)(hash >> (8 * i));
    for (size_t i = 0; i < sizeof record.line; i++)
        record.line[i] = (unsigned char)(entity->line >> (8 * i));
    return record;
}

static uint32_t line_of(const Record *record) {
    uint32_t line = 0;
    for (size_t i = 0; i < sizeof record->line; i++)
        line |= (uint32_t)record->line[i] << (8 * i);
    return line;
}

void lines_store(Db *db, RowId release, const Snapshot *snapshot) {
    AUTO(map_free) Map tables = {0};
    AUTO(arena_free) Arena arena = {0};
    AUTO_VEC StrVec files = {0};
    FOR_EACH (entity, snapshot->entities) {
        if (!entity->file)
            continue;
        if (map_add(&tables, entity->file)) {
            map_put(&tables, entity->file, arena_alloc(&arena, sizeof(Text)));
            VEC_PUSH(&files, entity->file);
        }
        Record record = record_of(entity);
        text_add_n(map_get(&tables, entity->file), (const char *)&record, sizeof record);
    }
    FOR_EACH (file, files) {
        Text *table = map_get(&tables, *file);
        RowId name = pool_name(db, *file), content = pool_content(db, table);
        SQL_RUN(db, "INSERT INTO line_tables VALUES(?, ?, ?)", SQL_INT(release), SQL_INT(name),
                SQL_INT(content));
        text_free(table);
    }
}

typedef struct RecordList {
    const Record *items;
    size_t count;
} RecordList;

static RecordList row_records(const Rows *rows, int column) {
    const Record *records = (const Record *)row_bytes(rows, column);
    return (RecordList){records, row_size(rows, column) / sizeof(Record)};
}

void lines_load(Db *db, RowId release, Snapshot *snapshot) {
    AUTO(map_free) Map unread = {0};
    AUTO(arena_free) Arena arena = {0};
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db,
                  "SELECT text, bytes FROM line_tables JOIN names ON names.id = file"
                  " JOIN contents ON contents.id = content WHERE release = ?",
                  SQL_INT(release));
    while (rows_next(&rows)) {
        RecordList records = row_records(&rows, 1);
        records.items = arena_copy(&arena, records.items, records.count * sizeof(Record));
        map_put(&unread, str_intern(row_bytes(&rows, 0)),
                arena_copy(&arena, &records, sizeof records));
    }
    FOR_EACH (entity, snapshot->entities) {
        RecordList *records = entity->file ? map_get(&unread, entity->file) : NULL;
        if (records && records->count) {
            entity->line = line_of(records->items++);
            records->count--;
        }
    }
}

uint32_t lines_find(Db *db, RowId release, const Entity *entity) {
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db,
                  "SELECT bytes FROM line_tables JOIN contents ON contents.id = content"
                  " WHERE release = ? AND file = (SELECT id FROM names WHERE text = ?)",
                  SQL_INT(release), SQL_TEXT(entity->file));
    if (!rows_next(&rows))
        return 0;
    Record wanted = record_of(entity);
    RecordList records = row_records(&rows, 0);
    FOR_EACH (record, records)
        if (memcmp(record->key, wanted.key, sizeof wanted.key) == 0)
            return line_of(record);
    return 0;
}
