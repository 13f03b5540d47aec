/* Compares two stacks package by package, and finds the uses that the move breaks. */
#pragma once

#include "results/upgrade.h"
#include "signatures/diff/scope.h"
#include "workflows/load.h"

typedef struct UpgradeRequest {
    const LoadOptions *load; /* its package, if any, is the only one to compare */
    const DiffScope *scope;
    StrList consumers; /* the user's own code */
    StrList excluded;  /* patterns for paths in it */
    Stage last_stage;  /* that counts */
} UpgradeRequest;

/* Each fills a zeroed result, which the caller frees either way. */
MUST_CHECK Error *upgrade_of_stacks(const Str inputs[2], const UpgradeRequest *request,
                                    Upgrade *upgrade);
MUST_CHECK Error *upgrade_of_release(const Snapshot *old, const Snapshot *new,
                                     const UpgradeRequest *request, Upgrade *upgrade);
