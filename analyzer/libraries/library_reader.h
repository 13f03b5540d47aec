/* A release's libraries: their symbols, and the GPU code and operators in them. */
#pragma once

#include "analyzer/input/inventory.h"

/*
 * Adds the library, its exports and its imports for each FILE_LIBRARY of the inventory, and sets
 * EVIDENCE_SYMBOLS if there was one. A library that cannot be read is an error if the user named
 * it, else a gap and an UNREADABLE library entity. A library's `file` is its InputFile's name.
 * `readable` receives the files of the others.
 */
typedef VEC(const InputFile *) InputFileVec;
MUST_CHECK Error *libraries_read(const Inventory *inventory, Snapshot *snapshot,
                                 InputFileVec *readable);
