/* Idioms live in names: ncclNumTypes, CU_FOO_MAX, reserved0. */
#pragma once

#include "support/str.h"

/*
 * Whether one word of `name` is among the space-separated, lower-case `words`. Words end at
 * underscores, digits and changes of case.
 */
bool name_has_word(const char *name, const char *words);

/* The end of `name` from its last word on. */
const char *name_last_word(const char *name);

/* The name without its digits and dots, which is the same in each of its versions. */
Str name_without_numbers(Str name);
