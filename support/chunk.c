#include "support/chunk.h"

Chunk chunk_copy(const char *at, size_t length) {
    Chunk chunk = {0};
    memcpy(&chunk, at, length);
    return chunk;
}

Chunk chunk_copy_text(const char *at) {
    return chunk_copy(at, strnlen(at, CHUNK_SIZE));
}
