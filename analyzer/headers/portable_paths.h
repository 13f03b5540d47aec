/* Spells paths from the folders that a release's headers and include folders lie in, so that the
 * cache knows the same files in another place, such as the next export of a commit. */
#pragma once

#include "analyzer/headers/header_set.h"

/* The outermost of those folders, apart from the system's. The caller frees the list. */
StrVec portable_bases(const HeaderSet *set, const StrVec *arguments);

/* Appends the path, and a NUL. */
void portable_path_write(const StrVec *bases, const char *path, Text *out);

/* The path that such a spelling means with these bases; NULL if it means none. */
Str portable_path_read(const StrVec *bases, const char *spelling);

/* Whether the text holds the name of a base, so that it would mean something else elsewhere. */
bool names_a_base(const StrVec *bases, const Text *text);
