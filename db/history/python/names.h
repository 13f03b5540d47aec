/* Resolves a Python name as the user typed it to trails. A subject's member is a parameter if
 * `is_call` is set, and otherwise a field. */
#pragma once

#include "db/history/trail.h"

/* Treats the name as a full path. The trails report whether that exact path exists. */
void python_follow_path(Lookup *lookup, Subject subject, TrailVec *trails);

/* Treats the name as a path's suffix. Appends a trail for each definition, most re-exported
 * first. */
void python_follow_suffix(Lookup *lookup, Subject subject, TrailVec *trails);

/* Treats the name as a bare field or parameter, unless too many definitions have one so named. */
void python_follow_member(Lookup *lookup, Str name, TrailVec *trails);

/* Appends, sorted, the subject's parameters (if `parameters`) or attributes from all releases. */
void python_member_names(Lookup *lookup, const Trail *trail, bool parameters, StrVec *names);
