/* What constant propagation knows about a word: each bit is known or not. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Value {
    uint64_t bits;    /* where a bit is unknown, its likelier state */
    uint64_t unknown; /* a mask */
} Value;

/* A region's number in the upper half, and an offset in the lower. 0 stands for "none". */
typedef uint64_t Address;

enum { WORD = 8, REGION_SHIFT = 32 };

#define WORDS(count) ((uint64_t)(count)*WORD)

static inline Value known(uint64_t bits) {
    return (Value){bits, 0};
}

static inline Value likely(uint64_t bits) {
    return (Value){bits, UINT64_MAX};
}

/* Taken as a pointer, a count or a status, 1 is no failure. */
static inline Value unknown(void) {
    return likely(1);
}

/* 0 unless all bits are known. */
static inline uint64_t value_or_zero(Value value) {
    return value.unknown ? 0 : value.bits;
}

static inline uint64_t size_mask(unsigned bytes) {
    return bytes >= WORD ? UINT64_MAX : (UINT64_C(1) << 8 * bytes) - 1;
}

static inline Value value_truncate(Value value, unsigned bytes) {
    return (Value){value.bits & size_mask(bytes), value.unknown & size_mask(bytes)};
}

static inline uint64_t sign_extend(uint64_t bits, unsigned bytes) {
    uint64_t sign = (size_mask(bytes) >> 1) + 1;
    return ((bits & size_mask(bytes)) ^ sign) - sign;
}
