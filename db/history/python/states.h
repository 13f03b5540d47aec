/* What a Python path means, release by release. */
#pragma once

#include "db/history/trail.h"

/* The subject's state in one release. Its name must be a full path, and any member a parameter. */
NameState python_state(Lookup *lookup, const StoredRelease *release, Subject subject);

/* A trail with one zeroed state for each release. */
Trail python_trail_new(Lookup *lookup, const CatalogHistory *history, Subject subject);

/*
 * Derives the rest of a trail from its states, and splits a field's path into class and member.
 * Returns whether any release has the subject.
 */
bool python_trail_finish(Lookup *lookup, Trail *trail);

/* Follows one path through a history. Returns whether any release has it. */
bool python_trail_of_path(Lookup *lookup, const CatalogHistory *history, Subject subject,
                          Trail *trail);
