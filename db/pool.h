/* Names, signatures and line tables are each stored once, and referred to by id. */
#pragma once

#include "db/sql.h"

#include <xxhash.h>

typedef XXH128_canonical_t Digest;

Digest digest_of(const Text *bytes);

/* 0 if the name is not stored. */
RowId pool_find_name(Db *db, Str name);

/* NULL if no name has the id. */
Str pool_name_of(Db *db, RowId id);

/* These return the id, inserting the value if it is new. A NULL name has the id 0. */
RowId pool_name(Db *db, Str name);
RowId pool_content(Db *db, const Text *bytes);

/* Deletes the names and contents that no row refers to. */
void pool_sweep(Db *db);

/* The part after the last ".", "::" or "/", pointing into `name`. */
const char *name_leaf(const char *name);
