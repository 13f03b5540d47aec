/* A release's libraries: their symbols, and the GPU code and operators in them. */
#pragma once

#include "packages/inventory.h"

typedef VEC(const InputFile *) InputFileVec;
/* Adds the library, its exports and its imports for each FILE_LIBRARY of the inventory, and sets
 * EVIDENCE_SYMBOLS if any was read. An unreadable library is an error if the user named it, and
 * otherwise a gap and an UNREADABLE entity. A library's `file` is its InputFile's name. Appends the
 * files that were read to `readable`. */
MUST_CHECK Error *libraries_read(const Inventory *inventory, Snapshot *snapshot,
                                 InputFileVec *readable);
