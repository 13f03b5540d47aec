/* Loads the baseline and the inputs of a check, so that both cover the same files. */
#pragma once

#include "workflows/load.h"

typedef struct CheckSides {
    StrVec baseline, inputs; /* as given, but with the baseline's patterns and "latest" resolved */
    /* With "@installed": each side's values for --header, and those that the user gave beside it.
     */
    StrVec old_headers, new_headers, named_headers;
    Snapshot old, new;
    Map paths; /* as in AnalysisRequest */
} CheckSides;

/* Without a baseline, reads only the inputs. `top` is the project's folder. Fills a zeroed
 * CheckSides. */
MUST_CHECK Error *sides_load(Str top, StrList baseline, StrList inputs, const LoadOptions *options,
                             CheckSides *sides);
void sides_free(CheckSides *sides);
