/* Reads a number of up to eight bytes, whatever its alignment and this machine's byte order. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint64_t little_endian(const unsigned char *bytes, size_t size) {
    uint64_t number = 0;
    while (size--)
        number = number << 8 | bytes[size];
    return number;
}
