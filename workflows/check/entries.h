/* Accept entries and their conditions, from .sigtrail.yml or from suppression files. */
#pragma once

#include "results/gate.h"
#include "support/error.h"
#include "support/regex.h"
#include "workflows/check/facts.h"

typedef enum Test { TEST_EQUAL, TEST_GLOB, TEST_PATH_END, TEST_REGEX } Test;

/* Holds if any value of the fact matches any pattern. When negated, holds if the fact has values
 * and none matches. */
typedef struct Condition {
    Fact fact;
    Test test;
    bool is_negated;
    StrVec patterns;
    regex_t *regex; /* instead of patterns */
} Condition;

typedef struct Entry {
    Acceptance acceptance;
    VEC(Condition) conditions; /* all must hold */
    /* A suppression declares the names to be outside the interface, so they need no version
     * bump. */
    bool is_suppression;
} Entry;

typedef VEC(Entry) EntryVec;

/* Whether a reason says nothing, as "TODO: say why" or "n/a". */
bool reason_is_placeholder(const char *reason);

/* Whether all of the entry's conditions hold for the change that `facts` describes. */
bool entry_fits(const Entry *entry, const Facts *facts);

/* Sets `has_expired` of each. `today` is as "2027-03-31". */
void entries_mark_expired(EntryVec *entries, Str today);
void entry_free(Entry *entry);
void entries_free(EntryVec *entries);
