/* Which branches of each header the compiler read. */
#pragma once

#include "analyzer/headers/unit.h"

typedef enum BranchState {
    BRANCH_SKIPPED = '-',
    BRANCH_READ = 'r',
    BRANCH_FAILED = 'x', /* read, but with a compile error on its own lines */
} BranchState;

/* Maps each header of the unit that has branches to a Str with one BranchState for each. */
void find_branch_states(Unit *unit, Map *states);

/* Whether the error says only that a dependency is not installed. */
bool is_missing_include(const char *message);
