/* Picking, from the stored changes, those that are events in a trail. */
#pragma once

#include "db/query/trail.h"

/* Appends them, oldest first. */
void trail_events(Lookup *lookup, const Trail *trail, EventVec *events);
