/* Versions for commits. */
#pragma once

#include "analyzer/input/git/git.h"
#include "analyzer/input/git/repository.h"

/* Gives the commit the version and date that git_list_commits would. */
MUST_CHECK Error *commits_describe(const Repository *repository, Str commit, GitRevision *revision);
