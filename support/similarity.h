/* How alike two names are, for suggestions and rename hints. */
#pragma once

#include <stddef.h>

/*
 * Insertions, deletions, substitutions and swaps of neighbours, ignoring ASCII case. Gives up
 * early and returns `limit + 1` once the distance must exceed `limit`.
 */
size_t edit_distance(const char *left, const char *right, size_t limit);

/* The entry of `known` that `typed` most likely misspells or abbreviates; NULL if none is close. */
const char *most_similar(const char *typed, const char *const *known, size_t count);
