/* Counts headers by folder, to name the public ones with few patterns. Names are relative. */
#pragma once

#include "support/map.h"
#include "support/str.h"

/* How many headers, and how many public ones, lie below each folder and fit each pattern. */
typedef struct Tally {
    Map all, public;
} Tally;

/* `counts` is one of a Tally's maps. */
void tally_add(Map *counts, Str name);
bool tally_is_all_public(const Tally *tally, Str folder);

/* The widest pattern that fits this public header and no private one. */
Str tally_pattern(const Tally *tally, Str name);
void tally_free(Tally *tally);
