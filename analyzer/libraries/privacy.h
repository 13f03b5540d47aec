/* Finds libraries that programs do not link against: bundled copies and Python extension
 * modules. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/map.h"

/* Marks bundled libraries, their exports and the C++ exports of extension modules as PRIVATE. Skips
 * the libraries in `described`, whose API the headers declare. */
void libraries_mark_private(Snapshot *snapshot, const Map *described);
