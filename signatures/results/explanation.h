/* Why the errors of a log happen, as facts. Sentences are made in report/. */
#pragma once

#include "signatures/change.h"
#include "signatures/specifier.h"

/* X(id, the cause that programs see) */
#define REASONS(X)                                                                                 \
    X(REASON_REMOVED, "removed")                                                                   \
    X(REASON_ADDED, "added")                                                                       \
    X(REASON_CHANGED, "changed")                                                                   \
    X(REASON_MOVED, "moved")                                                                       \
    X(REASON_STRING_ABI, "build-variant") /* before: the ABI wanted; after: the library's */       \
    X(REASON_ALL_WORK, "unknown")                                                                  \
    X(REASON_NONE_WORKS, "unknown")                                                                \
    X(REASON_NO_EVIDENCE, "unknown")                                                               \
    X(REASON_NOT_STORED, "unknown")

typedef enum Reason { REASONS(AS_ENUMERATOR) } Reason;

/* Where the version that gave the error stands among those that work. */
typedef enum Standing {
    STANDING_UNKNOWN,
    STANDING_TOO_OLD,
    STANDING_TOO_NEW,
    STANDING_BETWEEN, /* older and newer ones work */
    STANDING_EITHER,  /* older and newer ones fail, and the log does not say which it is */
    STANDING_WORKS,   /* the log names a version that works, so another copy may be in use */
} Standing;

typedef struct Diagnosis {
    Str package, variant;
    Str name, member;
    MemberKind member_kind;
    Reason reason;
    Str version, previous; /* the release that made the change, and the stored one before it */
    Str before, after;     /* spelled as source; may be NULL */
    VersionRanges works, fails;
    Str specifier; /* NULL unless it tells versions apart */
    Str installed; /* as the log says; may be NULL */
    Standing standing;
    Hint hint;
    Str track;           /* what to give `sigtrail track`, for an unknown cause; may be NULL */
    bool is_guess;       /* only a bare name ties the error to this package */
    bool is_inferred;    /* some releases fail only if they do not make the name at run time */
    bool skips_releases; /* those between `previous` and `version` could not be tried */
} Diagnosis;

static inline bool diagnosis_has_cause(const Diagnosis *diagnosis) {
    return diagnosis->reason <= REASON_STRING_ABI;
}

typedef struct ExplainedError {
    Str message;
    Str importer; /* the file that needs a symbol or library; may be NULL */
    size_t occurrences;
    VEC(Diagnosis) diagnoses; /* the best first; none if nothing is known */
    size_t left_out;          /* further ones that fit */
} ExplainedError;

typedef VEC(ExplainedError) Explanation;

bool explanation_has_cause(const Explanation *explanation);
void explanation_free(Explanation *explanation);
