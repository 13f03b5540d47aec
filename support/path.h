/* Paths as text: nothing here touches the disk. */
#pragma once

#include "support/str.h"

/* The part after the last slash, pointing into `path`. */
const char *path_basename(const char *path);

/* The part before the last slash: "." if there is none, "/" for a file in the root. */
Str path_dirname(const char *path);

/* `name` itself when `folder` is empty or ".". */
Str path_join(const char *folder, const char *name);

/* As path_join, but an absolute `path` stays as it is. */
Str path_from(const char *folder, const char *path);

/* Drops "." and doubled slashes, and resolves ".." where a component precedes it. */
Str path_normalize(const char *path);

/* Normalises a path as if under chroot: the result is relative and never climbs out with "..". */
Str path_confine(const char *path);

/* The rest of `path` below `folder`, pointing into `path`; NULL if it is elsewhere. */
const char *path_below(const char *path, const char *folder);

/* From the last dot of the file name, or "". */
const char *path_extension(const char *path);

/* The file name up to its first dot: "_C" for "torch/_C.abi3.so". */
Str path_stem(const char *path);

/* Whether any component of a normalised relative path starts with a dot. */
bool path_is_hidden(const char *path);

/* Whether a folder on the path has one of the space-separated `names`. */
bool path_has_folder(const char *path, const char *names);
