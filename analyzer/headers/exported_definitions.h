/* The macros that a package's pkg-config and CMake files define in its users' builds. */
#pragma once

#include "analyzer/headers/header_set.h"

/* Fills the set's `exported_definitions` with those that a header tests. */
void read_exported_definitions(HeaderSet *set, const Inventory *inventory);

/* Makes an unread part of each: a diff compares every configuration with itself, and would not see
 * that users move from one to another. */
void record_exported_definitions(const HeaderSet *set, Snapshot *release);
