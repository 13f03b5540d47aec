/* Reads a package's name and version. Missing or malformed metadata gives an empty identity. */
#pragma once

#include "signatures/model/requirements.h"
#include "signatures/versions/package_name.h"
#include "support/str.h"

typedef struct Identity {
    Str package, version; /* both or neither */
} Identity;

/* From conda's, Debian's, a wheel's or a source distribution's metadata at the top of a folder. */
Identity identity_of_folder(const char *folder);

Identity identity_of_rpm(const char *path);

/* From a name such as "zlib-1.3.1" or "nccl_2.27.3-1+cuda12.9_x86_64.txz". */
Identity identity_of_name(const char *name);

/* From the metadata that identity_of_folder reads. The list lives in `arena`. */
ReleaseRequirements requirements_of_folder(const char *folder, Arena *arena);

/* From the text of a METADATA or PKG-INFO file. */
Identity identity_of_python_metadata(const char *text);

/* Appends the value of each "Key: value" in the lines before the first blank one. */
void metadata_values(const char *text, const char *key, StrVec *values);

/* Appends each Requires-Dist, and returns Requires-Python or NULL. */
Str python_metadata_requirements(const char *text, StrVec *requirements);

/* Appends the `depends` of a conda package's index.json or record. */
struct json_t;
void conda_metadata_requirements(const struct json_t *index, StrVec *requirements);

/* A file's text. Empty if it is unreadable or not a regular file, since opening a FIFO would
 * block. */
Str read_metadata(const char *folder, const char *name);

/* Whether identity_of_folder might read this file. */
bool is_metadata_file(const char *path);
