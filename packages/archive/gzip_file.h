/* Reads gzip files through zlib, because libarchive does not verify the gzip checksum. */
#pragma once

#include "support/error.h"

typedef struct GzipFile GzipFile;

/* NULL if the file cannot be opened or is not gzip, or if zlib is not installed. */
GzipFile *gzip_open(const char *path);

/* Reads the next block, which is valid until the next call. `*size` is 0 at the end of the file. */
MUST_CHECK Error *gzip_read(GzipFile *file, const void **block, size_t *size);

/* Reads the padding after the archive's end, so that zlib reaches and verifies the checksum. */
MUST_CHECK Error *gzip_finish(GzipFile *file);

/* Does nothing for NULL. */
void gzip_close(GzipFile **file);
