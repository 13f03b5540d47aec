/* Asks the resolver about a consumer with all the old releases and with all the new ones, and keeps
 * the uses for which the answer gets worse. */
#pragma once

#include "packages/environment.h"
#include "workflows/compat/checkers.h"
#include "workflows/upgrade/causes.h"

/* A package that differs. A side that lacks it is an empty snapshot. */
typedef struct ChangedPackage {
    PackageUpgrade *result;
    const Snapshot *sides[2];
    /* Set by use_check_open: */
    ViewCache caches[2];
    ReleaseView views[2];
    History history;
    CauseIndex causes;
    unsigned used_evidence; /* by the user's code */
} ChangedPackage;

typedef struct UseCheck {
    VEC(ChangedPackage) changed;
    VEC(const Distribution *) unchanged;
    Companions companions;
} UseCheck;

/* Call once `changed` and `unchanged` are complete. */
void use_check_open(UseCheck *check);

typedef struct User {
    const ConsumerUses *uses;
    const PackageUpgrade *package; /* NULL for the user's own code */
    Stage last_stage;
} User;

/* Adds to the results of the packages that the user uses. */
void use_check_run(UseCheck *check, User user);

/* Appends what the consumer needs and no changed package has. */
void use_check_list_others(const UseCheck *check, const ConsumerUses *uses, StrVec *needs);

void use_check_free(UseCheck *check);
