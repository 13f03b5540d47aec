#include "support/arena.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* Blocks grow with the arena, since most arenas hold next to nothing and a few hold very much. */
enum { FIRST_BLOCK = 2 << 10, USUAL_BLOCK = 64 << 10, LARGE_BLOCK = 120 << 10 };

struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t total; /* the size of this block and the previous ones */
    uint64_t bytes[];
};

static char *add_block(Arena *arena, size_t size) {
    struct ArenaBlock *block = memory_populated(1, size);
    block->previous = arena->blocks;
    block->total = size + (arena->blocks ? arena->blocks->total : 0);
    arena->blocks = block;
    return (char *)block->bytes;
}

static size_t next_block_size(const Arena *arena) {
    size_t total = arena->blocks ? arena->blocks->total : 0;
    if (total / 4 >= LARGE_BLOCK)
        return LARGE_BLOCK;
    return total >= USUAL_BLOCK / 4 ? USUAL_BLOCK : FIRST_BLOCK + 3 * total;
}

void *arena_grow(Arena *arena, size_t size) {
    size_t block_size = next_block_size(arena);
    if (size > block_size / 4)
        return add_block(arena, sizeof(struct ArenaBlock) + size);
    char *start = add_block(arena, block_size);
    arena->current = arena->blocks;
    arena->next = start + size;
    arena->room = block_size - sizeof(struct ArenaBlock) - size;
    return start;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    return size ? memcpy(arena_alloc(arena, size), bytes, size) : NULL;
}

void arena_clear(Arena *arena) {
    Arena old = *arena;
    struct ArenaBlock *kept = old.current;
    if (!kept || kept != old.blocks) {
        arena_free(arena);
        return;
    }
    size_t used = (size_t)(old.next - (char *)kept->bytes);
    old.blocks = kept->previous;
    kept->previous = NULL;
    *arena = (Arena){kept, kept, memset(kept->bytes, 0, used), used + old.room};
    kept->total = arena->room;
    arena_free(&old);
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        struct ArenaBlock *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (Arena){0};
}
