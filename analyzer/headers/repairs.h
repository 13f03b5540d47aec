/* What to put before a batch's headers, so that a missing dependency costs as little as it can. */
#pragma once

#include "analyzer/headers/unit.h"

typedef struct Repairs {
    Text prelude;
    HeaderVec first; /* headers that declare what others use without including them */
    Map tried;       /* names that were dealt with */
} Repairs;

/* Extends the repairs from the unit's errors, and notes its placeholders. False if none helps. */
bool repairs_extend(Repairs *repairs, Unit *unit);
void repairs_free(Repairs *repairs);
