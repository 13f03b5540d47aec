/* Reads the distributions of an installed environment, one at a time. */
#pragma once

#include "packages/stack/stack.h"
#include "workflows/load.h"

/* Opens the stack or toolkit that `inputs` names, and keeps the packages to store, such as the one
 * that --package picks. `*is_stack` is false if the inputs are an ordinary release, or if --package
 * and --version give the whole environment a new identity. */
MUST_CHECK Error *installed_select(StrList inputs, const LoadOptions *options, Stack *stack,
                                   bool *is_stack);

/* Leaves the snapshot without evidence if the distribution holds only data or programs. */
MUST_CHECK Error *installed_load(const Distribution *distribution, const LoadOptions *options,
                                 Snapshot *snapshot);
