/* Loads the baseline and the inputs of a check, so that both cover the same files. */
#pragma once

#include "workflows/load.h"

typedef struct CheckSides {
    StrVec baseline, inputs; /* as given, but with the baseline's patterns and "latest" resolved */
    Snapshot old, new;
    Map paths; /* as in AnalysisRequest */
} CheckSides;

/* Without a baseline, reads only the inputs. Fills a zeroed CheckSides. */
MUST_CHECK Error *sides_load(StrList baseline, StrList inputs, const LoadOptions *options,
                             CheckSides *sides);
void sides_free(CheckSides *sides);
