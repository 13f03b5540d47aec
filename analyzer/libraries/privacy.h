/* Libraries that a release holds for its own use, which programs do not link. */
#pragma once

#include "signatures/snapshot.h"
#include "support/map.h"

/* Marks them and their exports as private, except for the libraries that headers describe. */
void libraries_mark_private(Snapshot *snapshot, const Map *described);
