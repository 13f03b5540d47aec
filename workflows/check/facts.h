/* What an accepted entry or a suppression can ask about a change. Each fact has any number of
 * values. */
#pragma once

#include "signatures/diff/diff.h"

typedef enum Fact {
    FACT_ID,
    FACT_KIND,
    FACT_NAME,    /* also a type's tag and a Python definition's own path */
    FACT_SUBJECT, /* the names, and each with the member: "type.field", "function(parameter)" */
    FACT_FILE,
    FACT_SYMBOL,
    FACT_NODE,
    FACT_LIBRARY, /* the names and sonames of the baseline's libraries that the change concerns */
    FACT_SONAME,
    FACT_CATEGORY, /* "function", "variable", or "type" and which: "struct", "typedef"... */
    FACT_EVENT,    /* "added", "deleted" or "changed" */
    FACT_COUNT,
} Fact;

typedef struct Facts {
    const Change *change;
    StrVec values[FACT_COUNT];
    Map known[FACT_COUNT]; /* the same, as sets */
} Facts;

/* Replaces zeroed facts, or those of another change in the same diff, with this one's. */
void facts_gather(Facts *facts, const Change *change, const Snapshot *old, const Snapshot *new);
void facts_free(Facts *facts);
