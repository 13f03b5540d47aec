/*
 * The search for one failure's cause. Each kind of failure names its suspects, and tries each
 * with every stored release; the place where the trials turn is the change that is to blame.
 */
#pragma once

#include "analyzer/usage/errors/log.h"
#include "db/query/shelves.h"
#include "signatures/results/explanation.h"

typedef enum Trial {
    TRIAL_UNKNOWN,
    TRIAL_WORKS,
    TRIAL_FAILS,
    TRIAL_FAILS_OTHERWISE, /* with another error, as when the callee itself is missing */
} Trial;

typedef struct Suspect {
    const Shelf *shelf;
    const Match *match; /* its history, for hints; may be NULL */
    Trial *trials;      /* one for each release of the shelf */
    Str *spellings;     /* likewise: what the release has instead, if the name stays */
    Str *look_alikes;   /* likewise: a keyword that may replace the refused one */
    Diagnosis diagnosis;
    int score;
} Suspect;

typedef struct Inquiry {
    Db *db;
    Selection selection;
    const ShelfVec *shelves;
    const FailureLog *log;
    const Failure *failure;
    VEC(Suspect *) suspects;
    VEC(Answer *) answers;
    Arena arena;
    Error *error; /* the first of any question, after which all find nothing */
} Inquiry;

void inquiry_free(Inquiry *inquiry);

/* db_when or db_show, with private names. The answer lives as long as the inquiry. */
const Answer *inquiry_when(Inquiry *inquiry, Str name);
const Answer *inquiry_show(Inquiry *inquiry, Str name);

/* As inquiry_when, but a bare field or parameter matches too. Slow. */
const Answer *inquiry_holders(Inquiry *inquiry, Str member);

/* A new suspect, whose trials are all unknown. */
Suspect *suspect_on_shelf(Inquiry *inquiry, const Shelf *shelf, Str name);

/* A new suspect that gets `present` or `absent` in each release, by the match's presence. */
Suspect *suspect_of_match(Inquiry *inquiry, const Match *match, Trial present, Trial absent);

bool suspect_has(const Suspect *suspect, Trial trial);
bool match_is_in(const Match *match, Space space);
Presence match_presence(const Match *match, Str version);

/* These add the suspects for the kinds of failure that their names say. */
void suspect_python_name(Inquiry *inquiry);
void suspect_python_call(Inquiry *inquiry);
void suspect_symbol(Inquiry *inquiry);
void suspect_library(Inquiry *inquiry);
void suspect_gpu_code(Inquiry *inquiry);
void suspect_declaration(Inquiry *inquiry);
void suspect_argument_count(Inquiry *inquiry);

/* Fills the diagnosis from the trials, all but its ranges. */
void suspect_conclude(const Inquiry *inquiry, Suspect *suspect);
