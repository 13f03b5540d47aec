/* Finds where a run of spaces or a name ends. Most are shorter than a chunk, and then take no
 * branch that depends on their length. */
#pragma once

#include "support/chunk.h"

static inline const char *py_after_spaces(const char *at) {
    unsigned length;
    do
        at += length = marks_first(chunk_of_text(at) != ' ');
    while (length == CHUNK_SIZE);
    return at;
}

/* Past the characters for which is_identifier_char holds. */
static inline const char *py_after_name(const char *at) {
    unsigned length;
    do {
        Chunk chunk = chunk_of_text(at);
        length = marks_first(~(chunk_within(chunk | ('a' - 'A'), 'a', 'z') |
                               chunk_within(chunk, '0', '9') | (chunk == '_') | (chunk >= 0x80)));
        at += length;
    } while (length == CHUNK_SIZE);
    return at;
}
