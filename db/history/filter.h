/* Applies a query's pattern and filters to names and changes. */
#pragma once

#include "db/history/lookup.h"

/* Whether `name` contains the pattern, or the pattern is a glob that matches the name or its last
 * component. Ignores case. */
bool matches_pattern(const char *pattern, const char *name);

/* Whether the version passes the filter's `version`, `since` and `until`. */
bool filter_takes_version(const EventFilter *filter, Str version);

/* The kinds that may pass the filter, in the form that changes_between takes; NULL for all. */
Str filter_kind_words(const EventFilter *filter);

/* Tests kind and severity. A macro that expands to a typedef also matches the typedef kinds. */
bool filter_takes_change(Lookup *lookup, const StoredRelease *old, const StoredRelease *new,
                         const Change *change);
