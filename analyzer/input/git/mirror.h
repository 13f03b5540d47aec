/* Bare copies of remote repositories, in the cache. Errors here do not name the repository. */
#pragma once

#include "analyzer/input/git/repository.h"

/* Sets the folder of a repository that has a URL, and mirrors it on first use. */
MUST_CHECK Error *mirror_open(Repository *repository);

/* Brings a mirror up to date, once in a run. Does nothing for the user's own repository. */
MUST_CHECK Error *mirror_refresh(Repository *repository);

/* Reads all of the mirror, which takes long for a large one. */
bool mirror_is_damaged(const Repository *repository);

/* Fetches all anew. The old mirror stays if that fails. */
MUST_CHECK Error *mirror_replace(Repository *repository);
