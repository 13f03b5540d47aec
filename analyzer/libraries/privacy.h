/* Finds what programs do not link against: bundled copies, private version nodes and the
 * insides of static libraries. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/map.h"

/* The next two skip the libraries in `described`, whose API the headers declare. */

/* Adds the names of the libraries that a wheel bundles for its own use. */
void libraries_find_bundled(const Snapshot *snapshot, const Map *described, Map *bundled);

/* Marks as PRIVATE the symbols that a library sets apart in a node such as GLIBC_PRIVATE. */
void version_nodes_mark_private(Snapshot *snapshot, const Map *described);

/* An archive must show the linker its internals too. Without headers to tell them apart, this marks
 * as PRIVATE what its shared twin does not export, or all of it in a Python package. Then it marks
 * each archive that has neither a public symbol nor GPU code. */
void archives_mark_private(Snapshot *snapshot);
