/* Tells apart the libraries of one release that have one name. */
#pragma once

#include "support/str.h"

typedef struct Namesake {
    Str file; /* relative to its input */
    Str name; /* the shared name on entry, a unique one on return */
} Namesake;

/*
 * The library nearest the top keeps the name, and the others get their shortest distinguishing
 * folder, as in "stubs/libcuda.so". Within one folder the newest keeps the name, and the others go
 * by their file's. Little of that changes from one release to the next.
 */
void namesakes_tell_apart(Namesake *const *group, size_t count);
