/* Resolves a name as the user typed it to stored names. */
#pragma once

#include "db/history/trail.h"

/* Appends the trails for the best interpretation of the query's text. */
void resolve_name(Lookup *lookup, TrailVec *trails);

/* Reads "parent.member", "parent::member" or "parent(member)"; else `member` is NULL. */
Subject split_member(Str text);
