/* The circumstances that rest on a convention, which a project may not follow and can turn off. */
#pragma once

#include "signatures/diff/diff.h"

#define IDIOMS                                                                                     \
    (GIVEN(OPAQUE_HANDLE) | GIVEN(RESERVED_SPACE) | GIVEN(SIZE_GUARDED) |                          \
     GIVEN(MAYBE_SIZE_GUARDED) | GIVEN(LIBRARY_ALLOCATES) | GIVEN(LIKELY_OPAQUE) |                 \
     GIVEN(SENTINEL) | GIVEN(VERSION_NUMBER) | GIVEN(LIMIT) | GIVEN(NOT_A_CODE) |                  \
     GIVEN(PLUMBING) | GIVEN(FIELD_MASK) | GIVEN(ROOM_IN_UNION) | GIVEN(BUILD_SWITCH))

/* Judges the changes again without the idioms in `off`, and sorts them again. */
void diff_drop_idioms(Diff *diff, Circumstances off);
