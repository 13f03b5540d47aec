/* Builds a prelude that declares unknown type names, limiting the damage of a missing
 * dependency. */
#pragma once

#include "analyzer/headers/unit.h"

/* The only field of a placeholder type. */
#define PLACEHOLDER_FIELD "__sigtrail_unknown"

typedef struct Repairs {
    Text prelude;
    HeaderVec first; /* headers that declare what others use without including them */
    Map tried;       /* type names and headers already handled */
} Repairs;

/* Extends the repairs from the unit's "unknown type name" errors, and records placeholder types in
 * `unit->missing_types`. False if there is no new name to repair. */
bool repairs_extend(Repairs *repairs, Unit *unit);
void repairs_free(Repairs *repairs);
