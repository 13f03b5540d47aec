/* Applies the accept entries to a diff, and decides whether the check passes. */
#pragma once

#include "workflows/check/entries.h"

typedef struct GateRules {
    EntryVec *entries; /* must outlive the gate and the diff */
    Severity threshold;
    unsigned required_evidence;
    Str today; /* as "2027-03-31" */
    bool is_update;
} GateRules;

/* Marks the accepted changes, and fills a zeroed Gate. */
void gate_judge(Diff *diff, const Snapshot *old, const Snapshot *new, const GateRules *given,
                Gate *gate);
