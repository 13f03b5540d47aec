/* The files of a checkout, as git sees them. */
#pragma once

#include "support/error.h"

/* The absolute top of the checkout that holds `folder`; NULL if there is none. */
Str work_tree_top(const char *folder);

/* The path's name below `top`, "" for the top itself; NULL if it is elsewhere or missing. */
Str work_tree_name(Str top, const char *path);

/* Appends the files that a commit of all changes would hold. */
MUST_CHECK Error *work_tree_files(Str top, StrVec *names);
