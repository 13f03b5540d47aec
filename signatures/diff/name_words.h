/* Splits identifiers into words, to recognise idioms such as ncclNumTypes and reserved0. */
#pragma once

#include "support/str.h"

/*
 * Whether one word of `name` is among the space-separated, lower-case `words`. Words end at
 * underscores, digits and changes of case.
 */
bool name_has_word(const char *name, const char *words);

/* The end of `name` from its last word on. */
const char *name_last_word(const char *name);

/* The name without digits and dots, for matching a name across versions. */
Str name_without_numbers(Str name);
