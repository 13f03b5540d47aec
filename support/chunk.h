/* Sixteen bytes at once, for scanning text. Comparing a Chunk with a byte gives a Chunk of -1 where
 * that holds, and 0 elsewhere; `Marks` stands for such a result. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { CHUNK_SIZE = 16 };

typedef unsigned char Chunk __attribute__((vector_size(CHUNK_SIZE)));
typedef signed char Marks __attribute__((vector_size(CHUNK_SIZE)));

/* All sixteen bytes must be there. */
static inline Chunk chunk_load(const char *at) {
    Chunk chunk;
    memcpy(&chunk, at, sizeof chunk);
    return chunk;
}

/* Memory is mapped by whole pages, so such a load cannot fault even if the text ends sooner. libc's
 * string functions rely on the same. */
static inline bool chunk_fits_page(const char *at) {
    enum { SMALLEST_PAGE = 4096 };
    return __builtin_expect((uintptr_t)at % SMALLEST_PAGE <= SMALLEST_PAGE - CHUNK_SIZE, 1);
}

__attribute__((no_sanitize("address"))) static inline Chunk chunk_within_page(const char *at) {
    typedef Chunk Unaligned __attribute__((aligned(1), may_alias));
    return *(const Unaligned *)at;
}

/* The slow way, for the end of a page. */
__attribute__((cold, pure)) Chunk chunk_copy(const char *at, size_t length);
__attribute__((cold, pure)) Chunk chunk_copy_text(const char *at);

/* For NUL-terminated text. What follows the NUL is arbitrary. */
static inline Chunk chunk_of_text(const char *at) {
    return chunk_fits_page(at) ? chunk_within_page(at) : chunk_copy_text(at);
}

/* A bit for each marked byte, the first byte's lowest. */
static inline unsigned marks_bits(Marks marks) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)marks);
#else
    uint64_t halves[2];
    memcpy(halves, &marks, sizeof halves);
    unsigned bits = 0;
    for (unsigned i = 0; i < 2; i++)
        bits |= (unsigned)((le64toh(halves[i]) & 0x8080808080808080U) * 0x0002040810204081U >> 56)
                << 8 * i;
    return bits;
#endif
}

/* The index of the first marked byte, or CHUNK_SIZE. */
static inline unsigned marks_first(Marks marks) {
    return (unsigned)__builtin_ctz(marks_bits(marks) | 1U << CHUNK_SIZE);
}

/* Marks the first `count` bytes, of at most CHUNK_SIZE. */
static inline Marks marks_before(unsigned count) {
    static const signed char edge[2 * CHUNK_SIZE] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                                     -1, -1, -1, -1, -1, -1, -1, -1};
    return (Marks)chunk_load((const char *)edge + CHUNK_SIZE - count);
}

/* Up to CHUNK_SIZE bytes, padded with zeros. The first must be there even if `length` is 0. */
static inline Chunk chunk_prefix(const char *at, unsigned length) {
    return chunk_fits_page(at) ? chunk_within_page(at) & (Chunk)marks_before(length)
                               : chunk_copy(at, length);
}

/* The sum of bytes that are each -1, 0 or 1. */
static inline int marks_sum(Marks marks) {
    uint64_t halves[2];
    marks += 1;
    memcpy(halves, &marks, sizeof halves);
    return (int)((halves[0] + halves[1]) * 0x0101010101010101U >> 56) - CHUNK_SIZE;
}

/* Marks the bytes from `first` to `last`. */
static inline Marks chunk_within(Chunk chunk, unsigned char first, unsigned char last) {
    return chunk - first <= (unsigned char)(last - first);
}
