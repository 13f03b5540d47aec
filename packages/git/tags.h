/* Finds the git tags that name versions. */
#pragma once

#include "packages/git/git.h"
#include "packages/git/repository.h"

/* Appends what git_list_tags would, without fetching. */
MUST_CHECK Error *tags_list(const Repository *repository, GitRevisionVec *out);

/* Fills `revision` if `ref` is a version tag, even a side project's. Otherwise leaves it alone. */
MUST_CHECK Error *tags_find(const Repository *repository, Str ref, GitRevision *revision);
