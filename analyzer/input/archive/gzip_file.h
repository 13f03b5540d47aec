/* A gzip file, read through zlib, since libarchive does not check its checksum. */
#pragma once

#include "support/error.h"

typedef struct GzipFile GzipFile;

/* NULL if the file is no gzip file, or zlib is not installed. */
GzipFile *gzip_open(const char *path);

/* Gives the next block, which lasts until the next call; its `*size` is 0 at the end. */
MUST_CHECK Error *gzip_read(GzipFile *file, const void **block, size_t *size);

/* Reads past the padding after an archive, to the checksum. */
MUST_CHECK Error *gzip_finish(GzipFile *file);

/* Does nothing for NULL. */
void gzip_close(GzipFile **file);
