/* Derives version numbers for commits from the tags around them. */
#pragma once

#include "packages/git/git.h"
#include "packages/git/repository.h"

/* Fills `revision` with the version and date that git_list_commits would give `commit`. */
MUST_CHECK Error *commits_describe(const Repository *repository, Str commit, GitRevision *revision);
