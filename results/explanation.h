/* Why the errors in a log happen, as plain data. report/ puts it into words. */
#pragma once

#include "results/platform_fact.h"
#include "signatures/diff/change.h"
#include "signatures/versions/specifier.h"

/* X(id, the "cause" in JSON output) */
#define REASONS(X)                                                                                 \
    X(REASON_REMOVED, "removed")                                                                   \
    X(REASON_ADDED, "added")                                                                       \
    X(REASON_CHANGED, "changed")                                                                   \
    X(REASON_MOVED, "moved")                                                                       \
    X(REASON_STRING_ABI, "build-variant") /* before: the ABI wanted; after: the library's */       \
    X(REASON_BUILD, "build-variant")      /* a PlatformFact says how the build does not fit */     \
    X(REASON_ALL_WORK, "unknown")                                                                  \
    X(REASON_NONE_WORKS, "unknown")                                                                \
    X(REASON_NO_EVIDENCE, "unknown")                                                               \
    X(REASON_NOT_STORED, "unknown") /* package: the preset that claims the name */

typedef enum Reason { REASONS(AS_ENUMERATOR) } Reason;

/* Where the version that gave the error stands among those that work. */
typedef enum VersionPosition {
    POSITION_UNKNOWN,
    POSITION_TOO_OLD,
    POSITION_TOO_NEW,
    POSITION_BETWEEN, /* older and newer ones work */
    POSITION_EITHER,  /* older and newer ones fail; the log does not say which is installed */
    POSITION_WORKS,   /* the log names a version that works, so another copy may be in use */
} VersionPosition;

typedef struct Diagnosis {
    Str package, variant;
    Str name, member;
    MemberKind member_kind;
    Reason reason;
    Str version, previous; /* the release that made the change, and the stored one before it */
    Str before, after;     /* spelled as source; may be NULL */
    VersionRanges works, fails;
    VersionRanges fails_so, fails_otherwise; /* the latter: with this error, and with another */
    Str specifier;                           /* NULL unless it excludes some version */
    Str requirement; /* for pip or conda: admits only what works; may be NULL */
    Str importer;    /* the module whose import of `name` came or went; usually NULL */
    Str installed;   /* as the log says; may be NULL */
    VersionPosition position;
    Hint hint;
    PlatformFact fact;
    Str conda_channel;    /* NULL unless the requirement is conda's; "" if the channel is unknown */
    StrVec unexamined;    /* published versions that are not stored, oldest first */
    StrVec skipped;       /* those of them that lie between `previous` and `version` */
    size_t unreadable;    /* how many of `unexamined` have no wheel, or failed */
    bool is_guess;        /* only a bare name ties the error to this package */
    bool is_inferred;     /* some releases fail unless they create the name at run time */
    bool is_stale_object; /* the package reads the attribute, of an object from another release */
    bool assumes_header;  /* `before` stands for the headers that the user may have included */
    bool lacks_call;      /* the log does not show the arguments, so no release is known to work */
    bool skips_releases;  /* releases between `previous` and `version` were undecided */
} Diagnosis;

static inline bool diagnosis_has_cause(const Diagnosis *diagnosis) {
#define AS_CAUSE_NAME(id, cause) cause,
    static const char *const causes[] = {REASONS(AS_CAUSE_NAME)};
    return !str_equal(causes[diagnosis->reason], "unknown");
}

void diagnosis_free(Diagnosis *diagnosis);

typedef struct ExplainedError {
    Str message;
    Str importer; /* the file that needs a symbol or library; may be NULL */
    size_t occurrences;
    VEC(Diagnosis) diagnoses; /* the best first; none if nothing is known */
    size_t left_out;          /* how many more diagnoses fit */
    bool is_estimated;        /* that count is partly from signatures alone */
    StrVec next_sources;      /* what --fetch would read, or has read: "pypi:pillow" or a preset */
    size_t next_size;         /* the likely download in bytes; 0 if unknown */
    Str outage;               /* a source that --fetch failed to read; may be NULL */
    bool was_fetched;
} ExplainedError;

typedef struct Explanation {
    VEC(ExplainedError) errors; /* one for each failure of the log, in its order */
    bool is_truncated;          /* the log has more distinct errors than were read */
} Explanation;

bool explained_error_has_cause(const ExplainedError *error);
bool explanation_has_cause(const Explanation *explanation);
void explanation_free(Explanation *explanation);
