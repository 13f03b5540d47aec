/* Stores line numbers apart from signatures, as one table for each source file. Releases share a
 * table while it is unchanged. */
#pragma once

#include "db/sql.h"

void lines_store(Db *db, RowId release, const Snapshot *snapshot);

/* Sets the line of each entity in a loaded, finished snapshot. */
void lines_load(Db *db, RowId release, Snapshot *snapshot);

/* The line of an entity that the release has; 0 if it has none. */
uint32_t lines_find(Db *db, RowId release, const Entity *entity);

/* For storing without a snapshot: add a file's entities to its table in the order of their keys. */
typedef uint64_t LineKey;

typedef struct LineRecord {
    LineKey key; /* a hash, to find one entity without loading the others */
    uint32_t line;
} LineRecord;

typedef VEC(LineRecord) LineTable;

LineKey line_key(Space space, Str name, Str scope);
void line_table_store(Db *db, RowId release, Str file, const LineTable *table);

/* Gives the lines of a release's entities, which must be asked for in the order of their keys. */
typedef struct LineReader {
    Map unread; /* file -> the rest of its table */
    Arena arena;
} LineReader;

void line_reader_open(Db *db, RowId release, LineReader *reader);
uint32_t line_reader_next(LineReader *reader, Str file);
void line_reader_free(LineReader *reader);
