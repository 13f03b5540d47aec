/* Builds the answer of `when` for one trail. */
#pragma once

#include "db/history/trail.h"

/* A match with the events that pass the query's filter, followed through moves and renames. */
Match timeline_of(Lookup *lookup, const Trail *trail);
