/* Unpacks the files of an archive that are relevant to an analysis. */
#pragma once

#include "support/error.h"

/* Fills the empty folder `root`, and never writes or links outside it. The two tarballs in a .conda
 * are merged, and a .deb's control files go to DEBIAN/. Errors do not name the archive. */
MUST_CHECK Error *unpack_archive(const char *path, Str root, unsigned evidence);

/* Whether a file with this name is relevant to any of the Evidence bits in `evidence`. */
bool is_worth_unpacking(const char *name, unsigned evidence);

/* The same for a file that its name does not decide, by its first bytes. */
bool is_worth_unpacking_by_content(const char *name, const char *head, size_t length,
                                   unsigned evidence);

/* Makes a link that cannot lead out of `root`. Call it only once all files are written. */
void unpack_symlink(Str root, Str name, const char *target);
