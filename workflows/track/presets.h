/* Names for histories that span several packages: data/presets.ini, then the user's own. */
#pragma once

#include "support/arena.h"
#include "support/error.h"

typedef struct Preset {
    Str package;
    /* Each is a set of sources that together make a release. The first with a version gives it. */
    VEC(StrList) recipes;
    Str first; /* older versions are placeholders; may be NULL */
    Arena arena;
} Preset;

/* Fills a zeroed preset with the one of this name, or with a lone source such as "pypi:NAME". */
MUST_CHECK Error *preset_find(Str name, Preset *preset);
void preset_free(Preset *preset);

/* Appends the presets' names; of a user's file with a mistake, those before it. */
void preset_names(StrVec *names);

/* The preset whose `names` match a symbol, module, header or library; NULL if there is none. */
MUST_CHECK Error *preset_claiming(const char *name, Str *package);
