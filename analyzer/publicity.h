/* Joins what symbols, DWARF and headers say: what is public, opaque, undeclared or unexported. */
#pragma once

#include "signatures/snapshot.h"

/*
 * Sets flags on a finished snapshot. `mentioned` holds the symbols whose names the headers spell
 * in code, even where the compiler did not look, and the instances of templates that they declare
 * extern.
 */
void publicity_decide(Snapshot *snapshot, const Map *mentioned);
