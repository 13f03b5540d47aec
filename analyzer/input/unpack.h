/* Unpacks the part of an archive that can matter to an analysis. */
#pragma once

#include "support/error.h"

/*
 * Fills the empty folder `root`, and writes or links nowhere else. A .conda's two halves land
 * together, and a .deb's control files in DEBIAN/. Errors do not name the archive.
 */
MUST_CHECK Error *unpack_archive(const char *path, Str root, unsigned evidence);
