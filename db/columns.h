/* How values are kept in columns. Enumerations go by name, so that the code may renumber them. */
#pragma once

#include "db/sql.h"

/* The index of `name` in a table of names. An unknown one is a failure, and gives 0. */
unsigned known_name(Db *db, const char *const *names, size_t count, const char *name);

/* A set of bits as the space-separated names of those that are set, and back. */
Str words_from_bits(const char *const *names, uint64_t bits);
uint64_t bits_from_words(const char *const *names, size_t count, const char *words);

/* Appends one string of a list. It may be NULL. */
void pack_string(Text *packed, const char *string);

/* The list in a column, allocated in `arena`. */
StrList row_strings(const Rows *rows, int column, Arena *arena);
