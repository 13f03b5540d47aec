#include "support/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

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

void *memory_populated(size_t count, size_t size) {
    enum { PAGE = 4096, LEAST_POPULATED = 24 * PAGE };
    if (count * size < LEAST_POPULATED)
        return memory_zeroed(count, size);
    char *block = memory_resize(NULL, count, size);
#ifdef MADV_POPULATE_WRITE
    size_t offset = (uintptr_t)block % PAGE;
    madvise(block - offset, offset + count * size, MADV_POPULATE_WRITE);
#endif
    return memset(block, 0, count * size);
}

/* The thresholds are the highest that glibc would reach by itself. */
void memory_expect_churn(void) {
#ifdef M_TOP_PAD
    mallopt(M_TOP_PAD, 2 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

void memory_release(void *pointer_address) {
    free(*(void **)pointer_address);
}
