/* Encodes values for SQL columns. Enums are stored by name, so that the code may renumber them. */
#pragma once

#include "db/sql.h"

/* The index of `name` in `names`. An unknown name calls db_fail and gives 0. */
unsigned known_name(Db *db, const char *const *names, size_t count, const char *name);

/* Like known_name, but an unknown word only returns false and is added to `db->unknown_words`. For
 * queries, which skip the rows that they cannot read. */
bool try_known_name(Db *db, const char *const *names, size_t count, const char *word,
                    unsigned *index);

/* A span refers to its space's name by an id, which takes a byte at most. */
RowId space_store(Db *db, const char *word);
const char *row_space(const Rows *rows, int column);

/* A set of bits as the space-separated names of those that are set, and back. */
Str words_from_bits(const char *const *names, uint64_t bits);
uint64_t bits_from_words(const char *const *names, size_t count, const char *words);

/* Appends one string, which may be NULL, to a packed list. */
void pack_string(Text *packed, const char *string);

/* Unpacks a column that pack_string built, into `arena`. */
StrList row_strings(const Rows *rows, int column, Arena *arena);

/* A list of ids is a JSON array, which SQL can read too. An empty one is null. */
void id_list_add(Text *list, RowId id);
void row_ids(const Rows *rows, int column, RowIdVec *ids);
