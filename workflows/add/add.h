/* The `add` command: stores one release, or each package of an installed environment. */
#pragma once

#include "results/history.h"
#include "workflows/load.h"

typedef struct Additions {
    VEC(Receipt) receipts;
    bool is_environment;
    size_t failures; /* packages of an environment that failed, each with a printed error */
} Additions;

/* Fills a zeroed Additions. */
MUST_CHECK Error *add_inputs(StrList inputs, const LoadOptions *options, bool replace,
                             Additions *additions);
void additions_free(Additions *additions);
