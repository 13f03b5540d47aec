/* From a diff and the accepted entries to a check's conclusion. */
#pragma once

#include "workflows/check/entries.h"

typedef struct GateRules {
    EntryVec *entries; /* the gate and the diff will point into them */
    Severity threshold;
    unsigned required_evidence;
    Str today; /* as "2027-03-31" */
} GateRules;

/* Marks the accepted changes, and fills a zeroed Gate. */
void gate_judge(Diff *diff, const Snapshot *old, const Snapshot *new, const GateRules *given,
                Gate *gate);
