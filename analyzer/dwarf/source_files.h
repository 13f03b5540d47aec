/* Tells the system headers among the source paths in debug info. */
#pragma once

#include "support/str.h"

/* Whether a normalised path is a system or compiler header. False for a header that is named after
 * `library` or lies in `build_folder`, the unit's DW_AT_comp_dir (may be NULL). */
bool source_file_is_system(const char *path, const char *build_folder, const char *library);
