/* Splits identifiers into words, to recognise idioms such as ncclNumTypes and reserved0. Words end
 * at underscores, digits and changes of case. */
#pragma once

#include "support/str.h"

/* Moves past the next word of a name, and returns it in lower case; NULL at the end. */
Str name_next_word(const char **name);

/* Whether one word of `name` is among the space-separated, lower-case `words`. */
bool name_has_word(const char *name, const char *words);

/* Whether one word of `name` is in one of the space-separated `rows` of data/native-idioms.txt. */
bool name_says(const char *name, const char *rows);

/* Whether every word is, or else is part of `context`, which may be NULL. */
bool name_says_only(const char *name, const char *rows, const char *context);

/* The end of `name` from its last word on. */
const char *name_last_word(const char *name);

/* The name without digits and dots, for matching a name across versions. */
Str name_without_numbers(Str name);
