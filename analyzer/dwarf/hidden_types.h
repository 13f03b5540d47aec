/* Which of the types in debug info a library's users cannot see. */
#pragma once

#include "signatures/snapshot.h"

/*
 * Marks as PRIVATE each struct, union and enum that is defined in an implementation file and
 * reached only through pointers, the instances of templates for those, their methods, and whatever
 * only those reach. The snapshot must be finished.
 */
void hidden_types_mark(Snapshot *snapshot);
