/* Reading and writing whole files. */
#pragma once

#include "support/error.h"
#include "support/text.h"

/* Appends a file's bytes to `content`. */
MUST_CHECK Error *file_read(const char *path, Text *content);

/* As file_read, but drops a byte-order mark and converts UTF-16 to UTF-8 and line ends to \n. */
MUST_CHECK Error *file_read_text(const char *path, Text *content);

/* Appends all that is left to read from a descriptor; `name` is for the error. */
MUST_CHECK Error *file_read_descriptor(int descriptor, const char *name, Text *content);
MUST_CHECK Error *file_write_descriptor(int descriptor, const char *name, const Text *content);

/* Replaces a regular file atomically, so that a failure leaves the old content in place. */
MUST_CHECK Error *file_write(const char *path, const Text *content);

/* Like `mkdir -p`. */
MUST_CHECK Error *folder_create(const char *path);

/* Removes a file or a folder with all it holds, without following links. Best effort, and safe in a
 * signal handler. */
void file_remove_tree(const char *path);

bool file_exists(const char *path);
bool file_is_folder(const char *path);
/* False for a FIFO, which would block its reader. */
bool file_is_regular(const char *path);

/* Device and inode as a map key, equal for all links to one file. `path` itself if stat fails. */
Str file_identity(const char *path);

/* Fills `names` with a folder's entries, sorted. On failure returns false with errno set. */
bool folder_list(const char *path, StrVec *names);

/* "sigtrail" under the folder in `$xdg_variable`, else under `$HOME/home_fallback`. */
MUST_CHECK Error *folder_for_user(const char *xdg_variable, const char *home_fallback, Str *folder);

/* $SIGTRAIL_CACHE, else the user's XDG cache folder. */
MUST_CHECK Error *folder_for_cache(Str *folder);

/* For AUTO(): closes a descriptor unless it is negative. */
void descriptor_close(int *descriptor);
