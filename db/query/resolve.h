/* From a name as a user types it to what is stored. */
#pragma once

#include "db/query/trail.h"

/* Appends the trails of the best reading of the query's text. */
void resolve_name(Lookup *lookup, TrailVec *trails);

/* Reads "parent.member", "parent::member" or "parent(member)"; else `member` is NULL. */
Subject split_member(Str text);
