/* Unpacks the archives among a command's inputs in parallel, before their files are listed. */
#pragma once

#include "packages/registry/build_target.h"
#include "support/error.h"
#include "support/map.h"

typedef struct UnpackedAhead {
    Map folders; /* an input -> the scratch folder with its content */
    StrVec scratch;
} UnpackedAhead;

/* Also downloads registry inputs. Unpacks nothing unless there are at least two archives. */
MUST_CHECK Error *unpack_ahead(StrList inputs, BuildTarget target, unsigned evidence,
                               unsigned parallel, UnpackedAhead *unpacked);

/* Also removes the folders. */
void unpacked_ahead_free(UnpackedAhead *unpacked);
