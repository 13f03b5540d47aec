/* Joins the several parses of each header into one set of declarations. */
#pragma once

#include "analyzer/headers/schedule.h"

/* Adds the declarations of each header's best parse, what only its other configurations declare,
 * and the foreign types that they use. `joined` is left unfinished, with its repeats. */
void join_readings(const Schedule *schedule, Snapshot *joined);
