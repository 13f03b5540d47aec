/* Reads the packages of a stack one at a time, pinned or installed, each with the others' headers
 * at hand. */
#pragma once

#include "packages/inventory.h"
#include "packages/stack/stack.h"
#include "workflows/load.h"

typedef struct IncludeFolder {
    Str path;
    const Distribution *owner;
    size_t headers; /* of the owner */
} IncludeFolder;

/* Set `stack` and `options` in a zeroed one. */
typedef struct StackReader {
    const Stack *stack;
    LoadOptions options;
    Map failures; /* a pin -> the Error of its download, which is not tried again */
    VEC(IncludeFolder) folders;
    VEC(Inventory) unpacked; /* the headers of pins */
    Map offered; /* a package and a header -> whether it lies where users look for headers */
} StackReader;

/* Downloads a pin, unless it is a local file or in the cache. */
MUST_CHECK Error *stack_reader_fetch(StackReader *reader, const Distribution *pin, Str *archive);

/* Lets the package's headers serve those of the others. A pin is downloaded for that; if it cannot
 * be, stack_reader_load reports why. */
void stack_reader_offer(StackReader *reader, const Distribution *package);

/* Whether the offered package keeps this header for its own use, as a JIT compiler does. */
bool stack_reader_is_internal(const StackReader *reader, const Distribution *package, Str header);

/* Leaves the snapshot finished and without evidence if the package holds only data or programs. */
MUST_CHECK Error *stack_reader_load(StackReader *reader, const Distribution *package,
                                    Snapshot *snapshot);

void stack_reader_free(StackReader *reader);
