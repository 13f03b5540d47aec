/* Many small allocations with one lifetime. A zeroed Arena is ready to use. */
#pragma once

#include <stddef.h>

typedef struct Arena {
    struct ArenaBlock *blocks;
    char *next;
    size_t room;
} Arena;

/* Returns zeroed memory, aligned for pointers and 64-bit integers. */
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t size);

/* Returns a copy of `size` bytes, or NULL when there are none. */
void *arena_copy(Arena *arena, const void *bytes, size_t size);

void arena_free(Arena *arena);
