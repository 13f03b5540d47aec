/* The allowlist of files that a package's headers may include. Without it, `#include
 * "/home/me/.netrc"` would leak that file's text into error messages and macro values, and so into
 * a report. */
#pragma once

#include "support/str.h"

typedef struct Area {
    Str folder;    /* with symlinks resolved */
    bool is_whole; /* allows any file that is not hidden, not only header-like names */
} Area;

typedef VEC(Area) Allowlist;

/* Pass `is_whole` for a folder that the user named. Hidden files such as .git/config stay out. */
void allowlist_add(Allowlist *allowlist, const char *folder, bool is_whole);

/* Adds the system and compiler header folders. `resource_folder` is libclang's, or NULL. */
void allowlist_add_system(Allowlist *allowlist, const char *resource_folder);

/* Whether the folder holds one of the system's, or lies in one. */
bool overlaps_system_folder(const char *folder);

/* Whether `path` may be included. Never true for a FIFO, a device or a file over the size limit. */
bool allowlist_holds(const Allowlist *allowlist, const char *path);

/* The folders in CPATH, C_INCLUDE_PATH and CPLUS_INCLUDE_PATH. The caller frees the list. */
StrVec environment_include_folders(void);
