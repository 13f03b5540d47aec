#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>

static void *require(void *block) {
    if (!block) {
        fputs("sigtrail: error: out of memory\n", stderr);
        exit(2);
    }
    return block;
}

void *memory_zeroed(size_t count, size_t size) {
    return require(calloc(count ? count : 1, size));
}

void *memory_resize(void *block, size_t count, size_t size) {
    return require(reallocarray(block, count ? count : 1, size));
}

void memory_release(void *pointer_address) {
    free(*(void **)pointer_address);
}
