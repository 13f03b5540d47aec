/* Finds an image's layers and settings in the JSON documents that it was saved with. */
#pragma once

#include "packages/stack/image.h"

/* Registries refuse a larger manifest. */
enum { MOST_DOCUMENT_MB = 4 };

/* The files of a saved image, by their names in it. */
typedef struct ImageFiles {
    Str folder;    /* of an OCI layout on disk; then the maps are not used */
    Map documents; /* a name -> its text, for the small files of an archive that look like JSON */
    Map links;     /* a name -> the name that it links to */
    Map too_large; /* the files of an archive that were not looked at for their size */
} ImageFiles;

void image_files_free(ImageFiles *files);

/* Appends the names of the layers, lowest first. Of several platforms it takes this machine's, or
 * else the only one for Linux that was saved. */
MUST_CHECK Error *image_manifest_read(const ImageFiles *files, StrVec *layers,
                                      ImageEnvironment *environment);
