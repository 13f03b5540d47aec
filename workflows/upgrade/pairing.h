/* Which package of the new stack continues which of the old, and whether it changed. */
#pragma once

#include "packages/stack/stack.h"
#include "results/upgrade.h"

typedef struct PackagePair {
    const Distribution *sides[2]; /* by Side; NULL where the stack lacks it */
    PackageStatus status;
    bool is_unknown[2]; /* that stack names it, but not its version or its files */
} PackagePair;

typedef VEC(PackagePair) PackagePairs;

/* The new side if there is one. */
static inline const Distribution *pair_latest(const PackagePair *pair) {
    return pair->sides[pair->sides[SIDE_NEW] ? SIDE_NEW : SIDE_OLD];
}

/* One pair for each package, sorted by its latest name. The caller frees the result. */
PackagePairs pair_packages(const Stack *old, const Stack *new);
