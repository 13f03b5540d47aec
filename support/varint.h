/* Numbers of seven bits a byte, and lists of strings, for data that this program wrote itself.
 * Reading checks nothing, so the data needs a checksum. */
#pragma once

#include "support/text.h"

#include <stdint.h>

static inline void varint_put(Text *out, uint64_t number) {
    enum { LONGEST = 10 };
    char *start = text_room(out, LONGEST), *at = start;
    for (; number > 0x7F; number >>= 7)
        *at++ = (char)(number | 0x80);
    *at++ = (char)number;
    *at = '\0';
    out->length += (size_t)(at - start);
}

static inline uint64_t varint_take(const char **at) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = (unsigned char)*(*at)++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte <= 0x7F)
            return number;
    }
}

/* None may be NULL. */
void varint_put_strings(Text *out, StrList strings);

/* Appends them, interned. That is faster for a list than one by one. */
void varint_take_strings(const char **at, StrVec *strings);
