/* What the database answers, as plain data. */
#pragma once

#include "signatures/diff/change.h"
#include "signatures/model/build_traits.h"
#include "signatures/model/snapshot.h"
#include "signatures/resolve/verdict.h"

/* A run of consecutive stored versions, inclusive, in which a name has the same presence. */
typedef struct Period {
    Presence presence;
    Str first, last;
} Period;

/* A version that a source lists, but that is not stored. */
typedef struct Missing {
    Str version;
    Str reason; /* NULL: it was not fetched */
} Missing;

typedef VEC(Missing) MissingVec;

/* Differences in how two releases were read, which can look like changes to the library. */
typedef enum Reading { READING_EXTRACTOR = 1, READING_PARSER = 2, READING_FLAGS = 4 } Reading;

enum { READING_COUNT = 3 };
extern const char *const reading_names[READING_COUNT];

/* Returns Reading bits. */
unsigned reading_differences(const Release *old, const Release *new);

typedef struct MissingList {
    const Missing *items;
    size_t count;
} MissingList;

/* What lies between two compared releases, and so how exactly a change can be dated. */
typedef struct Interval {
    Str date, commit;    /* of the later release; may be NULL */
    MissingList missing; /* published versions in between that are not stored */
    bool skips_numbers;  /* untracked, and the version numbers suggest a gap */
    StrList undecided;   /* stored versions in between that lack the evidence */
    unsigned reading;    /* Reading bits */
    BuildDifference builds;
} Interval;

typedef struct Event {
    Change change;
    Str version;
    Str previous; /* the release that it was compared with */
    Interval interval;
} Event;

typedef VEC(Event) EventVec;

typedef struct Declaration {
    Entity entity;
    /* An enum's enumerators, by value; what a Python class or module defines. */
    EntityList children;
} Declaration;

/* One name in one history. */
typedef struct Match {
    Str package, variant;
    const char *namespace;
    Str name, member;
    MemberKind member_kind;
    EntityKind kind; /* of the name, in the last release that has it */
    bool is_public;
    StrVec other_paths;  /* what `name` is called in other releases, in Python; the latest first */
    VEC(Period) periods; /* cover the whole history, oldest first */
    EventVec events;     /* oldest first; filled by db_when */
    MissingList missing; /* between the first and last stored version; filled by db_when */
    struct Match
        *successor; /* what it was renamed or moved to, with the events after that; or NULL */
    /* Filled by db_show: what has the name in `version`, and what that resolves to. */
    Str version;
    Presence presence;
    VEC(Declaration) declarations;
    StrVec import_paths; /* of a Python name, the best first */
} Match;

static inline bool match_is_python(const Match *match) {
    return str_equal(match->namespace, space_namespaces[SPACE_PYTHON]);
}

/* An event in a list of changes. */
typedef struct Finding {
    Str package, variant;
    Event event;
} Finding;

/* What one stored release requires. */
typedef struct Required {
    Str package, variant, version;
    ReleaseRequirements requirements;
} Required;

typedef struct Answer {
    Str question;
    VEC(Match) matches;
    VEC(Finding) findings;  /* filled by db_changes, instead of matches */
    VEC(Required) required; /* filled by db_show_requirements */
    bool is_filtered;       /* events may have been left out */
    StrVec suggestions;     /* when nothing matches */
    size_t hidden;          /* private matches that were left out */
    size_t left_out;        /* about this many more names match */
    size_t exact;           /* if any is left out, only the first this many matches have events */
    size_t histories;       /* how many were searched */
    StrVec packages;        /* the stored packages, if no history was searched */
    StrVec stale; /* the answer's packages whose comparisons another version of sigtrail made */
    StrVec unknown_words; /* unrecognised words that made stored rows unreadable */
    Arena arena;
} Answer;

void answer_free(Answer *answer);

typedef struct ListedRelease {
    Release release;
    size_t entities, gaps;
} ListedRelease;

/* By package, then version, then variant. */
typedef VEC(ListedRelease) Listing;

typedef enum StoreAction { STORE_ADDED, STORE_REPLACED, STORE_UNCHANGED } StoreAction;

/* What adding a release did. */
typedef struct Receipt {
    StoreAction action;
    ListedRelease stored;
    Str old_version, new_version;   /* the release and its neighbour, in order; NULL without one */
    size_t changes[SEVERITY_COUNT]; /* the public findings between the two */
    unsigned reading;               /* Reading bits, of the two */
} Receipt;

/* How many releases a merge treated in each way, by StoreAction. */
typedef struct MergeReceipt {
    size_t releases[STORE_UNCHANGED + 1];
} MergeReceipt;

typedef struct Verification {
    size_t releases;
    size_t stale; /* comparisons that another version of sigtrail made */
    StrVec problems;
} Verification;

/* "name", "name.field" or "name(parameter)". */
Str spell_subject(Str name, Str member, MemberKind kind);
