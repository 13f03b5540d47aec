/* What a Python path means, release by release. */
#pragma once

#include "db/query/trail.h"

/* The subject's name is a whole path, and its member, if it has one, a parameter. */
Sighting python_sight(Lookup *lookup, const StoredRelease *release, Subject subject);

/* A trail with one zeroed sighting for each release. */
Trail python_trail_new(Lookup *lookup, const History *history, Subject subject);

/*
 * Derives the rest of a trail from its sightings, and splits a field's path into class and member.
 * Returns whether any release has the subject.
 */
bool python_trail_finish(Lookup *lookup, Trail *trail);

/* Follows one path through a history. Returns whether any release has it. */
bool python_trail_of_path(Lookup *lookup, const History *history, Subject subject, Trail *trail);
