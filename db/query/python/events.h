/* The events of a Python trail, which may be stored under any of its paths. */
#pragma once

#include "db/query/trail.h"

/* Appends them, oldest first. Each coming and going of the subject has one. */
void python_events(Lookup *lookup, const Trail *trail, EventVec *events);
