/*
 * The search for one failure's cause. A failure is turned back into a use of each name that it may
 * be about, and the resolver tries that use with every stored release. The change to blame lies
 * between a release that works and one that fails.
 */
#pragma once

#include "consumers/errors/log.h"
#include "db/history/views.h"
#include "workflows/explain/variants.h"

typedef enum Fit {
    FIT_UNKNOWN,
    FIT_WORKS,
    FIT_FAILS,
    FIT_FAILS_OTHERWISE, /* with another error, as when the callee itself is missing */
} Fit;

/* `expected` is the cause that gives the log's error. */
static inline Fit fit_of(Verdict verdict, Cause expected) {
    UseStatus status = cause_status(verdict.cause);
    if (status != USE_FAILS)
        return status == USE_WORKS ? FIT_WORKS : FIT_UNKNOWN;
    return verdict.cause == expected ? FIT_FAILS : FIT_FAILS_OTHERWISE;
}

typedef struct Candidate {
    const History *history;
    const Match *match;   /* the name's events, for hints; may be NULL */
    Fit *fits;            /* one for each release of the history */
    Str *spellings;       /* likewise: what the release has instead, if the name stays; "" if
                           * it works for lack of the name */
    Str *look_alikes;     /* likewise: a keyword that may replace the refused one */
    bool is_named;        /* the finder saw the log name it, as through an import's alias */
    bool is_unsure;       /* the finder has only a bare name to go by */
    bool is_second;       /* another way out, or a less likely reading: listed last */
    bool *is_other_build; /* likewise: it fails only by how it was built */
    Diagnosis diagnosis;
    int score;
    Affinity affinity;
} Candidate;

typedef struct CauseSearch {
    Db *db; /* NULL if there is none; queries then find nothing */
    Selection selection;
    const StoredHistories *stored;
    const HistoryVec *histories; /* its */
    const FailureLog *log;
    const Failure *failure;
    VEC(Candidate *) candidates;
    VEC(Answer *) answers;
    Arena arena;
    const Map *without_paths; /* for the queries, while a shortlist is being tried */
    size_t untried_causes;    /* namesakes off a shortlist whose signatures fit */
    bool is_hurried;          /* a slow search was left out, since the log has many errors */
    Error *error;             /* the first failed query's; later queries find nothing */
} CauseSearch;

void cause_search_free(CauseSearch *search);

/* db_when or db_show, with private names. The answer lives as long as the search. */
const Answer *search_when(CauseSearch *search, Str name);
const Answer *search_show(CauseSearch *search, Str name);

/* As search_when, but a bare field or parameter matches too. Slow. */
const Answer *search_holders(CauseSearch *search, Str member);

/* The package's version as the log gives it, or NULL. */
Str search_installed(const CauseSearch *search, const char *package);

const History *search_history(const CauseSearch *search, const Match *match);

/* A new candidate, whose fits are all unknown. */
Candidate *candidate_new(CauseSearch *search, const History *history, Str name);

/* A new candidate that gets `present` or `absent` in each release, by the match's presence. */
Candidate *candidate_of_match(CauseSearch *search, const Match *match, Fit present, Fit absent);

bool candidate_has(const Candidate *candidate, Fit fit);

/* Some release works and some gives the error. */
static inline bool candidate_explains(const Candidate *candidate) {
    return candidate_has(candidate, FIT_WORKS) && candidate_has(candidate, FIT_FAILS);
}

static inline bool candidate_is_named(const Candidate *candidate) {
    return candidate->is_named;
}

/* Replaces each fit that equals `fit` by FIT_UNKNOWN. */
void candidate_forget(Candidate *candidate, Fit fit);

/* Whether a frame of the traceback lies in the top-level package of a Python path. */
bool traceback_enters(const Failure *failure, Str path);
bool match_is_in(const Match *match, Space space);
Presence match_presence(const Match *match, Str version);

/* These add the candidates for the kinds of failure that their names say. */
void find_python_names(CauseSearch *search);
void find_python_callees(CauseSearch *search);
void find_loader_causes(CauseSearch *search);
void find_compiler_causes(CauseSearch *search);
void find_platform_causes(CauseSearch *search);

/* Fills the diagnosis from the fits, all but its ranges. */
void candidate_diagnose(const CauseSearch *search, Candidate *candidate);
