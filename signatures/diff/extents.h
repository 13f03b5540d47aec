/* Ranges of bits in a struct, which may overlap each other. */
#pragma once

#include "support/vec.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Extent {
    uint64_t start, end;
} Extent;

typedef VEC(Extent) Extents;

/* Prepares for extents_overlap, after the last push. */
void extents_finish(Extents *extents);

/* Whether any extent starts before `wanted` ends and ends after `wanted` starts. */
bool extents_overlap(const Extents *extents, Extent wanted);
