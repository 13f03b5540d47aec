/* From a Python name as a user types it to its trails. A subject's member is a parameter if it is a
 * call. */
#pragma once

#include "db/query/trail.h"

/* Reads the name as a whole path, whose own presence the trails report. */
void python_follow_path(Lookup *lookup, Subject subject, TrailVec *trails);

/* Reads it as the end of a path. Each definition is one trail, the most re-exported first. */
void python_follow_suffix(Lookup *lookup, Subject subject, TrailVec *trails);

/* Reads it as a field or parameter, if few things have one of that name. */
void python_follow_member(Lookup *lookup, Str name, TrailVec *trails);

/* Appends, sorted, the parameters or else the attributes that the trail's subject ever has. */
void python_member_names(Lookup *lookup, const Trail *trail, bool parameters, StrVec *names);
