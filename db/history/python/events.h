/* The events of a Python trail, which may be stored under any of its paths. */
#pragma once

#include "db/history/trail.h"

/* Appends the trail's events, oldest first. Every appearance and disappearance has an event. */
void python_events(Lookup *lookup, const Trail *trail, EventVec *events);
