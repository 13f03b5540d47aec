/* What is installed in a virtual environment, site-packages, a conda prefix or a CUDA toolkit. */
#pragma once

#include "support/error.h"
#include "support/map.h"

typedef struct Distribution {
    Str package, version;
    Str root;
    StrVec files;   /* relative to `root`, if an installer recorded them */
    StrVec folders; /* otherwise, the distribution's folders below `root` */
    Str input;      /* of a pin, which has no root until it is installed: "pypi:NAME==VERSION" */
    Str build;      /* tells builds of one version apart: conda's build string, a wheel's tags */
    Map hashes;     /* a file -> the hash that the installer recorded, as text */
    StrVec requirements; /* Requires-Dist, or conda's depends */
    Str requires_python; /* may be NULL */
    bool is_conda, is_editable;
} Distribution;

typedef VEC(Distribution) DistributionVec;

/* Appends the installed distributions, sorted by name; none if `folder` is not an environment. A
 * distribution with a damaged install record is skipped with a note. */
void environment_list(Str folder, DistributionVec *distributions);

void distributions_free(DistributionVec *distributions);
