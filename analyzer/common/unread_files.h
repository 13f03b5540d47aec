/* Hashes of the files that were not read in full. With them a diff tells a gap that is the same in
 * both releases from one that may hide a change. */
#pragma once

#include "packages/inventory.h"
#include "signatures/model/unread.h"

/* Records the file at `path` as `part`. False if it cannot be opened. */
bool unread_file_add(const char *path, Unread part, Snapshot *snapshot);

/* Records each binary and binding source that a gap names. The readers of headers and of Python
 * name files in their own ways, so they record theirs. */
void unread_files_add_for_gaps(const Inventory *inventory, Snapshot *snapshot);

/* Mixes the file's bytes into `hash`. False if it cannot be read. */
bool file_hash(const char *path, uint64_t *hash);
