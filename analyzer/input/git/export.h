/* Writes a commit's files to a folder, straight from git's objects. */
#pragma once

#include "analyzer/input/git/repository.h"
#include "analyzer/input/inventory.h"

/*
 * Writes the files that can matter to `root`, which it makes in a private folder. Each that the
 * repository lacks, as a partial clone does, becomes a gap.
 */
MUST_CHECK Error *export_commit(const Repository *repository, Str commit, Str root,
                                const InputOptions *options, GapVec *gaps);
