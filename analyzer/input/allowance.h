/* Counts the files of one input against the limits, before they are written or read. */
#pragma once

#include "support/error.h"

#include <stdint.h>

typedef struct Allowance {
    uint64_t files, bytes;
} Allowance;

/* For each entry of a folder, an archive or a commit. `name` is relative to its top. */
MUST_CHECK Error *allowance_count_file(Allowance *allowance, const char *name);

/* For what an archive or a commit unpacks to. */
MUST_CHECK Error *allowance_count_bytes(Allowance *allowance, uint64_t bytes);

/* Refuses a file that is named like source text, which is read whole, if it is too large. */
MUST_CHECK Error *allowance_check_source(const char *name, uint64_t size);

/* The same for a file that its content shows to be a header. */
MUST_CHECK Error *allowance_check_header(const char *name, const char *path);
