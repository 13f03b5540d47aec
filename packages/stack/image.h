/* A container image that was saved as a Docker or OCI archive, or as an OCI layout folder. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/error.h"

/* What an image sets. Paths are as seen inside it. */
typedef struct ImageEnvironment {
    StrVec path, python_path, library_path;
} ImageEnvironment;

void image_environment_free(ImageEnvironment *environment);

/* Reads only the first names of an archive. */
bool names_image(const char *input);

/* Makes the folder `root`, with the files of the image's last state that are of use. Its parent
 * must be a private folder without links in its path. Errors do not name the input. */
MUST_CHECK Error *image_unpack(const char *input, Str root, ImageEnvironment *environment,
                               GapVec *gaps);
