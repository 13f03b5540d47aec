/* Locates the cache folders for downloads and git mirrors. */
#pragma once

#include "support/error.h"

/* The user's cache folder for `kind`, which may be missing or read-only; NULL if there is none. */
Str cache_folder_to_read(const char *kind);

/* The cache folder for `kind`, created if necessary. If it is not writable, prints a note and falls
 * back to a temporary folder that lasts until this process exits. */
MUST_CHECK Error *cache_folder_to_write(const char *kind, Str *folder);
