/* What the name of a source file in debug info says of it. */
#pragma once

#include <stdbool.h>

/* Whether the file is compiled rather than included, so that users cannot see into it. */
bool source_file_is_implementation(const char *path);
