/* Finds the types in debug info that a library's users cannot see. */
#pragma once

#include "signatures/model/snapshot.h"

/* Marks as PRIVATE each struct, union and enum that is defined in an implementation file and
 * reached only through pointers. Also marks their methods, template instances over them, and
 * anything reachable only through them. The snapshot must be finished. */
void hidden_types_mark(Snapshot *snapshot);
