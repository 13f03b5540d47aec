/* Unpacks blocks that are in memory. Each library is loaded on first use, and its absence
 * is an ERROR_SYSTEM. */
#pragma once

#include "support/error.h"

typedef enum Compression { COMPRESSION_LZ4, COMPRESSION_ZSTD, COMPRESSION_ZLIB } Compression;

/* Fails unless the data unpacks to exactly `size` bytes. */
MUST_CHECK Error *decompress(Compression method, const char *packed, size_t packed_size, char *out,
                             size_t size);

/* `size` is the room in `out`, and afterwards how much of it was filled. */
MUST_CHECK Error *decompress_at_most(Compression method, const char *packed, size_t packed_size,
                                     char *out, size_t *size);
