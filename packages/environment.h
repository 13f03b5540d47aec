/* What is installed in a virtual environment, site-packages, a conda prefix or a CUDA toolkit. */
#pragma once

#include "support/error.h"

typedef struct Distribution {
    Str package, version;
    Str root;
    StrVec files;   /* relative to `root`, if an installer recorded them */
    StrVec folders; /* otherwise, the distribution's folders below `root` */
} Distribution;

typedef VEC(Distribution) DistributionVec;

/* Appends the installed distributions, sorted by name; none if `folder` is not an environment. A
 * distribution with a damaged install record is skipped with a note. */
void environment_list(Str folder, DistributionVec *distributions);

void distributions_free(DistributionVec *distributions);
