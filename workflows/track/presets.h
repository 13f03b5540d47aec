/* Presets name histories that span several packages. They come from data/presets.ini, then from the
 * user's presets.ini. */
#pragma once

#include "support/arena.h"
#include "support/error.h"

typedef struct Preset {
    Str package;
    /* Each recipe lists sources that together make a release. The first recipe with a version
     * wins. */
    VEC(StrList) recipes;
    Str first; /* older versions are placeholders; may be NULL */
    /* For each extra, the names that its package has had. The metapackage `pins` gives versions. */
    VEC(StrList) extras;
    Str pins;
    StrVec omitted; /* patterns for the files of extras that are left out */
    Arena arena;
} Preset;

/* Fills a zeroed Preset with the named preset, or with a single source such as "pypi:NAME". */
MUST_CHECK Error *preset_find(Str name, Preset *preset);
void preset_free(Preset *preset);

/* Appends the presets' names. If the user's file has an error, later names in it are omitted. */
void preset_names(StrVec *names);

/* Sets `package` to the preset whose `names` match a symbol, module, header or library, or NULL. */
MUST_CHECK Error *preset_claiming(const char *name, Str *package);
