/* The properties of a change that accept entries and suppressions can match. Each fact has any
 * number of values. */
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
    FACT_CATEGORY, /* "function", "variable", or both "type" and its kind, such as "struct" */
    FACT_EVENT,    /* "added", "deleted" or "changed" */
    FACT_COUNT,
} Fact;

typedef struct Facts {
    const Change *change;
    StrVec values[FACT_COUNT];
    Map known[FACT_COUNT]; /* `values` as sets */
} Facts;

/* Fills `facts` for the change. `facts` must be zeroed, or hold another change of the same diff. */
void facts_gather(Facts *facts, const Change *change, const Snapshot *old, const Snapshot *new);
/* Leaves only an id, so that no entry by name or kind fits. */
void facts_of_doubt(Facts *facts, Str id);
void facts_free(Facts *facts);
