/*
 * Which files a package's headers may include. `#include "/home/me/.netrc"` would otherwise put
 * that file's words into error messages and macro values, and so into a report.
 */
#pragma once

#include "support/str.h"

typedef struct Area {
    Str folder;    /* without links */
    bool is_whole; /* else it offers only files that are named like headers */
} Area;

typedef VEC(Area) Enclosure;

/* A folder that the user named offers all but its hidden files, such as .git/config. */
void enclosure_add(Enclosure *enclosure, const char *folder, bool is_whole);

/* Adds where compilers keep their headers. `resource_folder` is libclang's, or NULL. */
void enclosure_add_system(Enclosure *enclosure, const char *resource_folder);

/* Never a FIFO, a device or a file past the limit for source text. */
bool enclosure_holds(const Enclosure *enclosure, const char *path);

/* Those that libclang takes from CPATH and its like. The caller frees the list. */
StrVec environment_include_folders(void);
