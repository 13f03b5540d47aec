/* What a path in debug info says about the declarations in that file. */
#pragma once

#include "support/str.h"

/*
 * Whether a normalised path is one of the system's or the compiler's headers. Not so if it is in
 * the folder where the unit was compiled (which may be NULL), or named after the library.
 */
bool source_file_is_system(const char *path, const char *build_folder, const char *library);

/* Whether the file is compiled rather than included, so that users cannot see into it. */
bool source_file_is_implementation(const char *path);
