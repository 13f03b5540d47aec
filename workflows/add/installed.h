/* Reads the distributions of an installed environment, one at a time. */
#pragma once

#include "packages/environment.h"
#include "workflows/load.h"

/* Selects the distributions of the environment that `inputs` names, or the one that --package
 * picks. Selects none if the inputs are an ordinary release, or if --package and --version give the
 * whole environment a new identity. */
MUST_CHECK Error *installed_select(StrList inputs, const LoadOptions *options,
                                   DistributionVec *selected);

/* Leaves the snapshot without evidence if the distribution holds only data or programs. */
MUST_CHECK Error *installed_load(const Distribution *distribution, const LoadOptions *options,
                                 Snapshot *snapshot);
