/* Opens a repository for one piece of work. Errors here do not name the repository. */
#pragma once

#include "analyzer/input/git/repository.h"

typedef Error *(*RepositoryReader)(Repository *repository, void *context);

/* Calls `read`; and again, from the start, if it failed on a damaged mirror that was replaced. */
MUST_CHECK Error *repository_read(Str location, RepositoryReader read, void *context);
