/* Reads the packages of a stack one at a time, pinned or installed, each with the others' headers
 * at hand. */
#pragma once

#include "packages/environment.h"
#include "packages/inventory.h"
#include "workflows/load.h"

typedef struct IncludeFolder {
    Str path;
    const Distribution *owner;
    size_t headers; /* of the owner */
} IncludeFolder;

/* Set `options` in a zeroed one. */
typedef struct StackReader {
    LoadOptions options;
    VEC(IncludeFolder) folders;
    VEC(Inventory) unpacked; /* the headers of pins */
} StackReader;

/* Lets the package's headers serve those of the others. A pin is downloaded for that; if it cannot
 * be, stack_reader_load reports why. */
void stack_reader_offer(StackReader *reader, const Distribution *package);

/* Leaves the snapshot finished and without evidence if the package holds only data or programs. */
MUST_CHECK Error *stack_reader_load(const StackReader *reader, const Distribution *package,
                                    Snapshot *snapshot);

void stack_reader_free(StackReader *reader);
