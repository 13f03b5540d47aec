/* Counts the files of one input against the limits, before they are written or read. */
#pragma once

#include "support/error.h"

#include <stdint.h>

typedef struct Quota {
    uint64_t files, bytes;
} Quota;

/* Call for each entry of a folder, archive or commit. `name` is relative to the input's top. */
MUST_CHECK Error *quota_count_file(Quota *quota, const char *name);

/* Adds to the unpacked size of an archive or commit. */
MUST_CHECK Error *quota_count_bytes(Quota *quota, uint64_t bytes);

/* Fails if a file named like source code exceeds the source size limit. Sources are read whole. */
MUST_CHECK Error *quota_check_source(const char *name, uint64_t size);

/* Applies the source size limit to a file that was recognised as a header by its content. */
MUST_CHECK Error *quota_check_header(const char *name, const char *path);
