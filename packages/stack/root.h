/* Paths inside a root file system, whose links lead where they would under chroot. Wherever `root`
 * may be NULL, that means this machine's own file system. */
#pragma once

#include "support/str.h"
#include "support/text.h"

/* Where `path`, as seen inside `root`, lies on disk. The result holds no link and never leaves the
 * root. NULL if there is no such file, or the links loop. */
Str root_resolve(Str root, const char *path);

/* As root_resolve, but the end of the path need not exist. */
Str root_resolve_new(Str root, const char *path);

/* As root_resolve, for a path on disk that starts with the root. */
Str root_follow(Str root, const char *path);

/* A path on disk as it is seen inside the root. Any other path stays as it is. */
Str root_inner_path(Str root, Str path);

/* Replaces `content` by the text of a regular file, named as for root_follow. */
bool root_read(Str root, const char *folder, const char *name, Text *content);

/* Appends what fits a relative pattern below `folder`, with its links resolved. */
void root_expand(Str root, Str folder, const char *pattern, StrVec *found);

/* Appends the files at or below `path`, named as if `path` were `name`. Leaves out version control,
 * byte code and environments, and follows no link. */
void root_list_files(Str path, Str name, StrVec *files);
