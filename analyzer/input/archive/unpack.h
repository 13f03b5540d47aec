/* Unpacks the part of an archive that can matter to an analysis. */
#pragma once

#include "support/error.h"

/*
 * Fills the empty folder `root`, and writes or links nowhere else. A .conda's two halves land
 * together, and a .deb's control files in DEBIAN/. Errors do not name the archive.
 */
MUST_CHECK Error *unpack_archive(const char *path, Str root, unsigned evidence);

/* Whether a file of this name can matter to these kinds of evidence. */
bool is_worth_unpacking(const char *name, unsigned evidence);

/* Makes a link that cannot lead out of `root`. Call it only once all files are written. */
void unpack_symlink(Str root, Str name, const char *target);
