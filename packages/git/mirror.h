/* Bare copies of remote repositories, in the cache. Errors here do not name the repository. */
#pragma once

#include "packages/git/repository.h"

/* Sets the folder of a repository that has a URL, and mirrors it on first use. */
MUST_CHECK Error *mirror_open(Repository *repository);

/* Fetches into the mirror unless `is_current` is set. Does nothing for a local repository. */
MUST_CHECK Error *mirror_refresh(Repository *repository);

/* Runs git fsck, which is slow on a large mirror. */
bool mirror_is_damaged(const Repository *repository);

/* Fetches a new mirror from scratch. Keeps the old mirror if that fails. */
MUST_CHECK Error *mirror_replace(Repository *repository);

typedef Error *(*RepositoryReader)(Repository *repository, void *context);

/* Calls `read`. If it fails or finds files missing and the mirror proves damaged, replaces the
 * mirror and calls `read` once more. */
MUST_CHECK Error *repository_read(Str location, RepositoryReader read, void *context);
