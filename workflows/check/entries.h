/* The entries that accept changes, whichever kind of file they came from. */
#pragma once

#include "signatures/results/gate.h"
#include "support/error.h"
#include "workflows/check/facts.h"

#include <regex.h>

typedef enum Test { TEST_EQUAL, TEST_GLOB, TEST_PATH_END, TEST_REGEX } Test;

/* Holds if a value of the fact passes with any pattern; when negated, if it has values and none
 * does. */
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
    /* It says that the names are no part of the interface, so their changes need no new version. */
    bool is_suppression;
} Entry;

typedef VEC(Entry) EntryVec;

/* Compiles a POSIX extended expression into the condition. */
MUST_CHECK Error *condition_compile(Condition *condition, const char *expression);

bool entry_fits(const Entry *entry, const Facts *facts);
void entry_free(Entry *entry);
void entries_free(EntryVec *entries);
