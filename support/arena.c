#include "support/arena.h"

#include "support/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 64 * 1024 };

struct ArenaBlock {
    struct ArenaBlock *previous;
    uint64_t bytes[];
};

static char *add_block(Arena *arena, size_t size) {
    struct ArenaBlock *block = memory_zeroed(1, sizeof *block + size);
    block->previous = arena->blocks;
    arena->blocks = block;
    return (char *)block->bytes;
}

void *arena_alloc(Arena *arena, size_t size) {
    size = (size + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
    if (size > BLOCK_SIZE / 4)
        return add_block(arena, size);
    if (!arena->next || size > arena->room) {
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->room = BLOCK_SIZE;
    }
    char *start = arena->next;
    arena->next += size;
    arena->room -= size;
    return start;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    return size ? memcpy(arena_alloc(arena, size), bytes, size) : NULL;
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        struct ArenaBlock *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (Arena){0};
}
