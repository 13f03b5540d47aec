/* Adds accept entries to .sigtrail.yml as a person would: the rest of the text stays as it is. */
#pragma once

#include "workflows/check/config.h"

typedef struct NewEntry {
    Str id;
    Str label; /* one printable line, for a comment */
} NewEntry;

typedef VEC(NewEntry) NewEntries;

/* Adds the entries to the configuration and to its file, which is created if there is none. The
 * file is replaced only if it then reads back as meant. */
MUST_CHECK Error *accept_add_entries(Config *config, const NewEntries *entries, Str reason);
