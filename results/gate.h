/* What a pre-merge check concludes from a diff, as plain data. */
#pragma once

#include "signatures/diff/diff.h"

/* An entry that lets some changes pass: from the configuration, or from a suppression file. */
struct Acceptance {
    Str reason;
    Str expires; /* the last day on which it counts, as "2027-03-31"; may be NULL */
    Str file;    /* where it is written */
    uint32_t line;
    bool has_expired;
    bool is_placeholder; /* the reason says nothing */
    size_t uses;         /* the number of changes that it matches, even if expired */
};

/* A file that changed and could not be read, or a kind of evidence that is missing. */
typedef struct Doubt {
    Str id;  /* for an accept entry */
    Gap gap; /* the first that concerns it */
    Side side;
    const Acceptance *accepted;
} Doubt;

typedef enum GateStatus { GATE_PASSED, GATE_FAILED, GATE_UNSURE, GATE_STATUS_COUNT } GateStatus;
typedef enum Bump { BUMP_NONE, BUMP_PATCH, BUMP_MINOR, BUMP_MAJOR, BUMP_COUNT } Bump;

extern const char *const gate_status_names[GATE_STATUS_COUNT];
extern const char *const bump_names[BUMP_COUNT];

typedef struct Gate {
    GateStatus status;
    Severity threshold; /* SEVERITY_COUNT: nothing fails */
    size_t failures, accepted;
    VEC(const Acceptance *) acceptances;
    GapVec losses; /* evidence that the baseline has or is required, but is missing */
    VEC(Doubt) doubts;
    Map doubt_positions;  /* for doubt_of */
    size_t open_doubts;   /* those that no entry accepts */
    Bump bump;            /* counts accepted changes too, since they still affect users */
    Str next_version;     /* the baseline's version after the bump; may be NULL */
    Str small_version;    /* the inputs' version, if it is too small a step for their breaks */
    StrVec stale_sonames; /* unchanged, though programs built against them break */
    Str configuration;    /* the file to add accept entries to */
    bool is_update;       /* the inputs are to become the baseline, so no change fails */
} Gate;

/* Whether the change fails a check with this threshold. */
static inline bool change_fails(const Change *change, Severity threshold) {
    return change_is_listed(change, false) && !change->accepted &&
           change_severity(change) >= threshold;
}

/* The number of accept entries that would make the check pass. */
static inline size_t gate_entries_needed(const Gate *gate) {
    return gate->status == GATE_PASSED ? 0 : gate->failures + gate->open_doubts;
}

/* Sets `small_version`. Either version may be NULL. */
void gate_weigh_version(Gate *gate, Str old, Str new);

void gate_free(Gate *gate);
