/* The macros that a package's pkg-config and CMake files define in its users' builds. */
#pragma once

#include "analyzer/headers/header_set.h"

/* Fills the set's `exported_definitions` with those that a header tests. Each also becomes an
 * unread part of `release`: a diff compares each configuration with itself, and cannot see that
 * users move from one to another. */
void read_exported_definitions(HeaderSet *set, const Inventory *inventory, Snapshot *release);
