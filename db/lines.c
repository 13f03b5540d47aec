/*
 * A table has a record for each entity of the file, in the snapshot's order. Its first byte says
 * how many bytes of each key it keeps, which is as few as tell them apart. A record is those bytes
 * and the distance from the line before, in zigzag LEB128; both have their lowest byte first.
 */
#include "db/lines.h"

#include "db/names.h"
#include "db/pool.h"
#include "support/little_endian.h"
#include "support/varint.h"

#include <string.h>
#include <xxhash.h>

enum { SHORTEST_KEY = 2, LONGEST_KEY = 6, DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS };

LineKey line_key(Space space, Str name, Str scope) {
    LineKey key = XXH3_64bits(space_names[space], strlen(space_names[space]));
    key = XXH3_64bits_withSeed(name, str_length(name), key);
    return scope ? XXH3_64bits_withSeed(scope, str_length(scope), key) : key;
}

static LineKey key_of(const Entity *entity) {
    return line_key(entity->space, entity->name, entity->scope);
}

static LineKey shortened(LineKey key, unsigned width) {
    return key & (((LineKey)1 << (8 * width)) - 1);
}

static bool tells_apart(const LineTable *table, unsigned width) {
    AUTO(map_free) Map seen = {0};
    FOR_EACH (record, *table)
        if (map_slot(&seen, (uintptr_t)shortened(record->key, width) + 1)->number++)
            return false;
    return true;
}

/* Small distances of either sign become small numbers. */
static uint32_t zigzag(uint32_t distance) {
    return distance << 1 ^ -(distance >> 31);
}

static uint32_t unzigzag(uint32_t number) {
    return number >> 1 ^ -(number & 1);
}

void line_table_store(Db *db, RowId release, Str file, const LineTable *table) {
    unsigned width = SHORTEST_KEY;
    while (width < LONGEST_KEY && !tells_apart(table, width))
        width++;
    AUTO(text_free) Text bytes = {0};
    text_add_char(&bytes, (char)width);
    uint32_t previous = 0;
    FOR_EACH (record, *table) {
        for (unsigned i = 0; i < width; i++)
            text_add_char(&bytes, (char)(record->key >> (8 * i)));
        varint_put(&bytes, zigzag(record->line - previous));
        previous = record->line;
    }
    RowId name = name_store(db, file), content = pool_bytes(db, bytes.bytes, bytes.length);
    SQL_RUN(db, "INSERT INTO line_tables VALUES(?, ?, ?)", SQL_INT(release), SQL_INT(name),
            SQL_INT(content));
}

void lines_store(Db *db, RowId release, const Snapshot *snapshot) {
    AUTO(map_free) Map tables = {0};
    AUTO(arena_free) Arena arena = {0};
    AUTO_VEC StrVec files = {0};
    FOR_EACH (entity, snapshot->entities) {
        if (!entity->file)
            continue;
        LineTable *table = map_get(&tables, entity->file);
        if (!table) {
            table = arena_alloc(&arena, sizeof *table);
            map_put(&tables, entity->file, table);
            VEC_PUSH(&files, entity->file);
        }
        VEC_PUSH(table, (LineRecord){key_of(entity), entity->line});
    }
    FOR_EACH (file, files) {
        LineTable *table = map_get(&tables, *file);
        line_table_store(db, release, *file, table);
        VEC_FREE(table);
    }
}

/* What is left of a stored table. */
typedef struct Records {
    const unsigned char *at, *end;
    unsigned width;
    uint32_t line; /* of the last record taken */
} Records;

static Records records_of(const void *table, size_t size) {
    const unsigned char *bytes = table;
    if (!size || *bytes > LONGEST_KEY)
        return (Records){0};
    return (Records){bytes + 1, bytes + size, *bytes, 0};
}

static bool take_record(Records *records, LineRecord *record) {
    *record = (LineRecord){0};
    if (!records->at || (size_t)(records->end - records->at) <= records->width)
        return false;
    record->key = little_endian(records->at, records->width);
    records->at += records->width;
    /* Not varint_take, which would run past the end of a damaged table. */
    uint32_t number = 0;
    for (unsigned shift = 0; records->at < records->end && shift < 32; shift += DIGIT_BITS) {
        number |= (uint32_t)(*records->at % MORE_DIGITS) << shift;
        if (*records->at++ < MORE_DIGITS)
            break;
    }
    record->line = records->line += unzigzag(number);
    return true;
}

void line_reader_open(Db *db, RowId release, LineReader *reader) {
    AUTO(rows_close) Rows rows = SQL_QUERY(
        db, "SELECT file, bytes FROM line_tables JOIN contents ON id = content WHERE release = ?",
        SQL_INT(release));
    while (rows_next(&rows)) {
        Str file = row_name(&rows, 0);
        size_t size = row_size(&rows, 1);
        Records records = records_of(arena_copy(&reader->arena, row_blob(&rows, 1), size), size);
        if (file)
            map_put(&reader->unread, file, arena_copy(&reader->arena, &records, sizeof records));
    }
}

uint32_t line_reader_next(LineReader *reader, Str file) {
    Records *records = file ? map_get(&reader->unread, file) : NULL;
    LineRecord record;
    return records && take_record(records, &record) ? record.line : 0;
}

void line_reader_free(LineReader *reader) {
    map_free(&reader->unread);
    arena_free(&reader->arena);
}

void lines_load(Db *db, RowId release, Snapshot *snapshot) {
    AUTO(line_reader_free) LineReader reader = {0};
    line_reader_open(db, release, &reader);
    FOR_EACH (entity, snapshot->entities)
        entity->line = line_reader_next(&reader, entity->file);
}

uint32_t lines_find(Db *db, RowId release, const Entity *entity) {
    RowId file = name_find(db, entity->file);
    AUTO(rows_close) Rows rows = SQL_QUERY(db,
                                           "SELECT bytes FROM line_tables JOIN contents ON id = "
                                           "content WHERE release = ? AND file = ?",
                                           SQL_INT(release), SQL_INT(file));
    if (!rows_next(&rows))
        return 0;
    Records records = records_of(row_blob(&rows, 0), row_size(&rows, 0));
    LineKey wanted = shortened(key_of(entity), records.width);
    for (LineRecord record; take_record(&records, &record);)
        if (record.key == wanted)
            return record.line;
    return 0;
}
