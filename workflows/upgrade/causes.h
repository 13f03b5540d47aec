/* Finds the change of a diff that explains why a use fails or shifts. */
#pragma once

#include "results/upgrade.h"
#include "signatures/resolve/release_view.h"

/* Set the first two in a zeroed one. */
typedef struct CauseIndex {
    const Diff *diff;
    const ReleaseView *old;
    Map by_name; /* each name that a change goes by -> a chain of such changes */
    Arena arena;
} CauseIndex;

/* Sets the use's change, and returns whether the diff has one. If not, as when the fault lies
 * between two packages, the use gets a change that is made from its problem. */
bool cause_find(CauseIndex *index, AffectedUse *use, Space space);

/* That change, of the kind that is nearest to what is wrong with the use. */
Change cause_of_last_resort(const AffectedUse *use, Space space);

/* Gives the use the finding that stands for the change in reports, and the best hint. */
void cause_set(AffectedUse *use, const Change *change);

void cause_index_free(CauseIndex *index);
