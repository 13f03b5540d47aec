/* Selects the stored changes that concern a non-Python trail's subject. */
#pragma once

#include "db/history/trail.h"

/* Appends the trail's events, oldest first. */
void trail_events(Lookup *lookup, const Trail *trail, EventVec *events);
