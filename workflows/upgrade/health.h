/* Adds what only the whole installed stack shows, such as a new release that needs more of an
 * unchanged package, or a module that is built for another ABI. */
#pragma once

#include "packages/stack/stack.h"
#include "workflows/load.h"
#include "workflows/upgrade/uses.h"

/* Examines both stacks as `doctor` does. Each problem that only the new one has becomes a blocker,
 * and a package in which it finds none blocks nothing. Does nothing unless both are installed. */
MUST_CHECK Error *health_compare(const Stack stacks[2], const LoadOptions *options, UseCheck *check,
                                 Upgrade *upgrade);
