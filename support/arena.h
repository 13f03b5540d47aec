/* Many small allocations with one lifetime. A zeroed Arena is ready to use. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Arena {
    struct ArenaBlock *blocks, *current;
    char *next;
    size_t room;
} Arena;

/* For arena_alloc, when the current block lacks the room. */
__attribute__((returns_nonnull)) void *arena_grow(Arena *arena, size_t size);

/* Returns zeroed memory, aligned for pointers and 64-bit integers. */
__attribute__((returns_nonnull)) static inline void *arena_alloc(Arena *arena, size_t size) {
    size = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
    char *start = arena->next;
    if (!start || size > arena->room)
        return arena_grow(arena, size);
    arena->next += size;
    arena->room -= size;
    return start;
}

/* Returns a copy of `size` bytes, or NULL when there are none. */
void *arena_copy(Arena *arena, const void *bytes, size_t size);

/* Ends all allocations, but may keep a block for the next ones. */
void arena_clear(Arena *arena);

void arena_free(Arena *arena);
