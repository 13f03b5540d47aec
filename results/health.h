/* Whether the packages of one stack fit each other, as plain data. */
#pragma once

#include "results/gate.h"
#include "signatures/resolve/verdict.h"

typedef struct StackMember {
    Str package, version; /* the version is NULL if it is not installed, or not known */
    bool is_conda;
} StackMember;

typedef enum FixBasis {
    FIX_PROVIDER, /* the provider's nearest stored release that has what is needed */
    FIX_CONSUMER, /* the package's nearest stored release that does not need it */
    FIX_DECLARED, /* what the package itself requires */
    FIX_KNOWN,    /* from sigtrail's own tables */
} FixBasis;

typedef struct Fix {
    Str requirement;
    FixBasis basis;
} Fix;

typedef struct StackProblem {
    Problem problem; /* the first place; for a symbol, `name` is mangled */
    Access access;
    StackMember consumer, provider; /* the provider's name may be NULL */
    Str declared;                   /* the consumer's requirement of it, if that is not met */
    Str id;                         /* for an accept entry */
    StrVec places;                  /* the further ones, as "file:line" */
    StrVec other_names;             /* what else the same library lacks, or the packages share */
    StrVec imports;                 /* the top-level modules whose import fails through it */
    StrVec breaks;                  /* their packages, but for the consumer */
    VEC(Fix) fixes;                 /* each is enough; the best first */
    const Acceptance *accepted;
} StackProblem;

typedef VEC(StackProblem) StackProblems;

typedef struct StackHealth {
    Str label;  /* of the stack */
    Str python; /* may be NULL */
    Str gpu;    /* that was asked about, or NULL */
    Stage last_stage;
    VEC(StackMember) packages;
    StackProblems problems;  /* by stage, then those that break most */
    StackProblems unchecked; /* their causes say why, or else what may fail */
    GapVec gaps;
    VEC(const Acceptance *) stale; /* entries that have expired, or give no reason */
    bool must_be_complete;
} StackHealth;

/* What accept entries and JSON call a problem. */
#define PROBLEM_KINDS(X)                                                                           \
    X(PROBLEM_MODULE, "module-missing")                                                            \
    X(PROBLEM_NAME, "name-missing")                                                                \
    X(PROBLEM_CALL, "call-refused")                                                                \
    X(PROBLEM_REFUSED, "import-refused")                                                           \
    X(PROBLEM_PYTHON, "python-mismatch")                                                           \
    X(PROBLEM_LIBRARY, "library-missing")                                                          \
    X(PROBLEM_SYMBOL, "symbol-missing")                                                            \
    X(PROBLEM_ABI, "abi-mismatch")                                                                 \
    X(PROBLEM_GPU, "gpu-code-missing")                                                             \
    X(PROBLEM_DUPLICATE, "duplicate")

typedef enum ProblemKind { PROBLEM_KINDS(AS_ENUMERATOR) PROBLEM_KIND_COUNT } ProblemKind;

extern const char *const problem_kinds[PROBLEM_KIND_COUNT];

ProblemKind problem_kind(Cause cause);

static inline const char *problem_kind_name(const StackProblem *problem) {
    return problem_kinds[problem_kind(problem->problem.cause)];
}

size_t health_open_problems(const StackHealth *health);

static inline bool health_is_complete(const StackHealth *health) {
    return !health->unchecked.count && !health->gaps.count;
}

GateStatus health_status(const StackHealth *health);

void stack_problem_free(StackProblem *problem);
void health_free(StackHealth *health);
