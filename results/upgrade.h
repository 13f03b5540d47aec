/* What moving from one stack to another changes and whom that touches, as plain data. One pair of
 * releases with --used-by is an upgrade of one package. */
#pragma once

#include "results/health.h"
#include "signatures/resolve/python_shifts.h"

typedef enum UseEffect {
    USE_EFFECT_FAILS,
    USE_EFFECT_SHIFTS,    /* it still binds, and means something else */
    USE_EFFECT_UNDECIDED, /* a break touches it in a way that the resolver cannot judge */
    USE_EFFECT_UNCHECKED, /* whether it works is unknown; it has a cause and no change */
    USE_EFFECT_FAILED,    /* it fails on both sides; likewise */
} UseEffect;

/* A use that does not fail with the old releases, and is not the same with the new ones. */
typedef struct AffectedUse {
    Problem problem; /* has no cause if the resolver says that it works */
    UseEffect effect;
    Shift shift;
    Str user;      /* the stack's package that has the use; NULL for the user's own code */
    Change change; /* the listed change behind it */
    Hint hint;     /* for this very name, which may be folded into that change */
    const StackProblem *diagnosis; /* if only the examination of the whole stack found it */
} AffectedUse;

typedef VEC(AffectedUse) AffectedUses;

/* Another package's function may never be called, so only its import blocks the upgrade. */
static inline bool use_is_blocker(const AffectedUse *use) {
    return use->effect == USE_EFFECT_FAILS && (!use->user || use->problem.stage == STAGE_IMPORT);
}

#define PACKAGE_STATUSES(X)                                                                        \
    X(PACKAGE_UNCHANGED, "unchanged")                                                              \
    X(PACKAGE_CHANGED, "changed")                                                                  \
    X(PACKAGE_ADDED, "added")                                                                      \
    X(PACKAGE_REMOVED, "removed")

typedef enum PackageStatus { PACKAGE_STATUSES(AS_ENUMERATOR) PACKAGE_STATUS_COUNT } PackageStatus;

extern const char *const package_status_names[PACKAGE_STATUS_COUNT];

typedef struct PackageUpgrade {
    Str package;     /* its new name; NULL for a single release that has none */
    Str old_package; /* NULL unless it was renamed */
    Str versions[2]; /* by Side; NULL where the stack lacks it */
    PackageStatus status;
    bool is_unread; /* a side could not be fetched or read; the diff's gap says why */
    Diff diff;      /* with --used-by, only the changes behind the user's uses and the blockers */
    size_t counts[SEVERITY_COUNT]; /* of all public findings, whomever they touch */
    AffectedUses uses;             /* the user's first; then by effect, stage and place */
    AffectedUses unchecked;        /* of the user's uses */
    AffectedUses already_broken;   /* the user's uses that fail on both sides */
} PackageUpgrade;

typedef struct Upgrade {
    VEC(PackageUpgrade) packages; /* by name */
    bool is_of_stacks;
    bool has_consumer;       /* --used-by */
    Str pythons[2];          /* the interpreters' versions; either may be NULL */
    VEC(DiffGap) gaps;       /* what could not be read of a stack's records or of the user's code */
    StrVec unread_users;     /* packages of the new stack whose own uses were not checked */
    StrVec unchanged_needs;  /* modules, headers and libraries of no changed package */
    StackHealth health;      /* of the new stack, if both are installed */
    size_t lasting_problems; /* those of it that the old stack has too */
} Upgrade;

/* The worst public change of the package, whomever it touches. */
Severity package_verdict(const PackageUpgrade *package);

/* The worst change that the report lists. */
Severity upgrade_verdict(const Upgrade *upgrade);

/* Whether all that differs was read, and each of the user's uses of it was decided. */
bool package_is_complete(const PackageUpgrade *package);
bool upgrade_is_complete(const Upgrade *upgrade);

void upgrade_free(Upgrade *upgrade);
