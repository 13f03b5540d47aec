/* Finds libraries that programs do not link against: bundled copies, Python extension modules
 * and the insides of static libraries. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/map.h"

/* Marks bundled libraries, their exports and the C++ exports of extension modules as PRIVATE. Skips
 * the libraries in `described`, whose API the headers declare. */
void libraries_mark_private(Snapshot *snapshot, const Map *described);

/* An archive must show the linker its internals too. Without headers to tell them apart, this marks
 * as PRIVATE what its shared twin does not export, or all of it in a Python package. Then it marks
 * each archive that has neither a public symbol nor GPU code. */
void archives_mark_private(Snapshot *snapshot);
