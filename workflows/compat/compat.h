/* Which releases a consumer works with. */
#pragma once

#include "results/compatibility.h"
#include "support/error.h"

typedef struct CompatRequest {
    StrList paths;
    Str database, package, variant; /* any may be NULL */
    StrList against;                /* each "PACKAGE@VERSION[/VARIANT]", an input or a stack */
    StrList excluded;               /* patterns for paths */
    Stage last_stage;               /* that counts */
    unsigned jobs;
} CompatRequest;

/* Fills a zeroed result. */
MUST_CHECK Error *compat_run(const CompatRequest *request, Compatibility *result);
