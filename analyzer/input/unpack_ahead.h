/* Unpacks the archives among a command's inputs side by side, before their files are listed. */
#pragma once

#include "analyzer/input/registry/build_target.h"
#include "support/error.h"
#include "support/map.h"

typedef struct UnpackedAhead {
    Map folders; /* an input -> the scratch folder with its content */
    StrVec scratch;
} UnpackedAhead;

/* Downloads what is named in a registry. Leaves a lone archive, and other inputs, alone. */
MUST_CHECK Error *unpack_ahead(StrList inputs, BuildTarget target, unsigned evidence,
                               unsigned parallel, UnpackedAhead *unpacked);

/* Also removes the folders. */
void unpacked_ahead_free(UnpackedAhead *unpacked);
