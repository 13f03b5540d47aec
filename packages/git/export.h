/* Writes a commit's files to a folder, straight from git's objects. */
#pragma once

#include "packages/git/repository.h"
#include "packages/inventory.h"

/* Writes the relevant files of the inventory's commit to its root, whose parent must be a private
 * folder. A file that the repository lacks, as in a partial clone, becomes a gap. Submodules are
 * written only if the commit is compared with a work tree that has them. */
MUST_CHECK Error *export_commit(const Repository *repository, const InputOptions *options,
                                Inventory *inventory);
