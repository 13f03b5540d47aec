/* Each name is stored once, as a prefix that its siblings share and a tail such as ".forward". */
#pragma once

#include "db/sql.h"

/* `name_series` lists the series that may have a name, for each block of 64 ids, since the names of
 * one release are stored together. */
#define NAME_BLOCK(id) "(" id " >> 6)"
#define BLOCK_START(block) "((" block ") << 6)"

/* The part after the last ".", "::" or "/", pointing into `name`. */
const char *name_leaf(const char *name);

/* The length of what precedes that separator; 0 if there is none. */
size_t name_prefix_length(const char *name);

/* Returns the id, inserting the name if it is new. NULL has the id 0. */
RowId name_store(Db *db, Str name);

/* 0 if the name is not stored. */
RowId name_find(Db *db, Str name);

/* NULL if no name has the id. */
Str name_load(Db *db, RowId id);

static inline Str row_name(const Rows *rows, int column) {
    return name_load(rows->db, row_number(rows, column));
}

/* Appends, sorted, the qualified names that end in `leaf`. */
void names_with_leaf(Db *db, const char *leaf, StrVec *names);

/* Appends, sorted, the names that are `prefix`, a dot and a leaf. Scans the package's names. */
void names_below(Db *db, Str package, Str prefix, StrVec *names);

/* Reads names without interning them, from rows that start with an id, a prefix and a tail. */
typedef struct NameScan {
    Rows rows;
    Text name;
} NameScan;

/* Of all names, in no order. */
NameScan name_scan_start(Db *db);

/* NULL at the end. Valid until the next call. */
const char *name_scan_next(NameScan *scan);

/* Interns the last name, and remembers its id. */
Str name_scan_keep(NameScan *scan);
void name_scan_end(NameScan *scan);
