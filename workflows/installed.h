/* Reads the distributions of an installed environment, one at a time. */
#pragma once

#include "analyzer/input/environment.h"
#include "workflows/load.h"

/*
 * The distributions that the inputs stand for, or the one that --package picks. None if the inputs
 * are an ordinary release, as even an environment is when the options give it another identity.
 */
MUST_CHECK Error *installed_select(StrList inputs, const LoadOptions *options,
                                   DistributionVec *selected);

/* Leaves the snapshot without evidence if the distribution holds only data or programs. */
MUST_CHECK Error *installed_load(const Distribution *distribution, const LoadOptions *options,
                                 Snapshot *snapshot);
