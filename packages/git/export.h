/* Writes a commit's files to a folder, straight from git's objects. */
#pragma once

#include "packages/git/repository.h"
#include "packages/inventory.h"

/* Creates `root`, whose parent must be a private folder, and writes the commit's relevant files
 * there. A file that the repository lacks, as in a partial clone, becomes a gap. */
MUST_CHECK Error *export_commit(const Repository *repository, Str commit, Str root,
                                const InputOptions *options, GapVec *gaps);
