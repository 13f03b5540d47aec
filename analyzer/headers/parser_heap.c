/* glibc uses huge pages only if a variable was set when the program started. So this grows the heap
 * once, asks for them there, and has malloc keep to that space. Untouched pages cost nothing. */
#include "analyzer/headers/parser_heap.h"

#include "support/limits.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef M_ARENA_MAX
enum { MOST_RESERVED_MB = 1024, LARGEST_BLOCK = 32 << 20 /* that glibc will keep in its heap */ };

void parser_heap_prepare(void) {
    /* libclang parses in a thread, which would get a heap of its own. */
    if (mallopt(M_ARENA_MAX, 1) != 1)
        return; /* another allocator has taken glibc's place */
    /* The space counts against the worker's limit, and mapped blocks need some too. */
    size_t megabytes = limit_of(LIMIT_WORKER_MB) / 4;
    size_t size = (megabytes < MOST_RESERVED_MB ? megabytes : MOST_RESERVED_MB) << 20;
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_MMAP_MAX, 0);
    char *volatile block = malloc(size); /* volatile, or the compiler drops the call */
    size_t page = (size_t)getpagesize(), gap = page - (uintptr_t)block % page;
    if (block && size > gap)
        madvise(block + gap, size - gap, MADV_HUGEPAGE);
    free(block);
    mallopt(M_MMAP_MAX, 65536); /* the default */
}
#else
void parser_heap_prepare(void) {
}
#endif
