/* Where downloads and mirrors go. */
#pragma once

#include "support/error.h"

/* The user's cache folder for `kind`, which may be missing or read-only; NULL if there is none. */
Str cache_folder_to_read(const char *kind);

/*
 * The same folder, made if need be. If it cannot be written, a temporary one stands in, with a
 * note, until this process exits.
 */
MUST_CHECK Error *cache_folder_to_write(const char *kind, Str *folder);
