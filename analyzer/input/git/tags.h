/* The tags that name versions. */
#pragma once

#include "analyzer/input/git/git.h"
#include "analyzer/input/git/repository.h"

/* Appends what git_list_tags would, without fetching. */
MUST_CHECK Error *tags_list(const Repository *repository, GitRevisionVec *out);

/* Fills `revision` if `ref` is a tag that names a version, even a side project's. */
MUST_CHECK Error *tags_find(const Repository *repository, Str ref, GitRevision *revision);
