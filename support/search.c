#include "support/search.h"

#include "support/chunk.h"

/* The search below takes the product of both lengths at worst, and memmem does not. */
enum { LONGEST_WANTED = 64 };

static Marks candidates(const char *at, size_t last, Chunk firsts, Chunk lasts) {
    return (chunk_load(at) == firsts) & (chunk_load(at + last) == lasts);
}

/* Compares only where the first and the last byte both fit. */
const char *search_bytes(const char *bytes, size_t length, const char *wanted) {
    enum { STEP = 2 * CHUNK_SIZE };
    size_t last = strlen(wanted) - 1;
    if (last >= LONGEST_WANTED || length < last + STEP)
        return memmem(bytes, length, wanted, last + 1);
    Chunk firsts = (Chunk){0} + (unsigned char)*wanted;
    Chunk lasts = (Chunk){0} + (unsigned char)wanted[last];
    const char *final = bytes + length - last - STEP;
    for (const char *at = bytes;; at = final - at > STEP ? at + STEP : final) {
        unsigned bits = marks_bits(candidates(at, last, firsts, lasts)) |
                        marks_bits(candidates(at + CHUNK_SIZE, last, firsts, lasts)) << CHUNK_SIZE;
        for (; bits; bits &= bits - 1)
            if (memcmp(at + __builtin_ctz(bits), wanted, last) == 0)
                return at + __builtin_ctz(bits);
        if (at == final)
            return NULL;
    }
}

const char *search_last(const char *bytes, size_t length, const char *wanted) {
    const char *end = bytes + length, *last = NULL;
    for (size_t tail = 256;; tail *= 8) {
        const char *at = tail < length ? end - tail : bytes;
        for (; (at = search_bytes(at, (size_t)(end - at), wanted)); at++)
            last = at;
        if (last || tail >= length)
            return last;
    }
}
