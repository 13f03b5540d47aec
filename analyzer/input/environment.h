/* What is installed in a virtual environment, site-packages, a conda prefix or a CUDA toolkit. */
#pragma once

#include "support/error.h"

typedef struct Distribution {
    Str package, version;
    Str root;
    StrVec files;   /* below `root`, where an installer recorded them... */
    StrVec folders; /* ...or else the folders there that make it up */
} Distribution;

typedef VEC(Distribution) DistributionVec;

/*
 * Appends the distributions, sorted by name; none if the folder is no environment. One whose
 * record is damaged is left out with a note.
 */
void environment_list(Str folder, DistributionVec *distributions);

void distributions_free(DistributionVec *distributions);
