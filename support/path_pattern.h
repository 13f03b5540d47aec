/* Patterns for paths: the shell's wildcards within a name, and "**" for any number of folders. */
#pragma once

#include "support/str.h"

bool has_wildcard(const char *text);

/* Whether all of `path` fits. Both must be normalised. */
bool pattern_matches(const char *pattern, const char *path);

/* Whether something at or below `folder` could fit. */
bool pattern_leads_into(const char *pattern, const char *folder);

/* The folders before the first wildcard; "" if there are none. */
Str pattern_base(const char *pattern);

/* The existing paths that fit, sorted. They and a relative pattern lead from `root`, which may be
 * "". As in a shell, wildcards skip hidden names, and "**" follows no link. A final "**" gives the
 * folder itself. */
StrVec pattern_expand(const char *root, const char *pattern);
