/* Reads a package's name and version. Missing or malformed metadata gives an empty identity. */
#pragma once

#include "signatures/versions/package_name.h"
#include "support/str.h"

typedef struct Identity {
    Str package, version; /* both or neither */
} Identity;

/* From conda's, Debian's, a wheel's or a source distribution's metadata at the top of a folder. */
Identity identity_of_folder(const char *folder);

Identity identity_of_dist_info(const char *folder);
Identity identity_of_rpm(const char *path);

/* From a name such as "zlib-1.3.1" or "nccl_2.27.3-1+cuda12.9_x86_64.txz". */
Identity identity_of_name(const char *name);

/* A file's text. Empty if it is unreadable or not a regular file, since opening a FIFO would
 * block. */
Str read_metadata(const char *folder, const char *name);

/* Whether identity_of_folder might read this file. */
bool is_metadata_file(const char *path);
