/* Finds the files that a commit's headers need and that only a build makes. The work tree's copies
 * let the rest be parsed, but say nothing of the commit's, so they are recorded as unread. */
#pragma once

#include "analyzer/headers/header_options.h"
#include "packages/inventory.h"

/* Does nothing unless the inventory is a commit that is compared with its work tree. Call it before
 * the headers are read. It records nothing if a build of the commit would make the same files. */
MUST_CHECK Error *generated_files_note(const Inventory *inventory, const HeaderOptions *options,
                                       Snapshot *release);
