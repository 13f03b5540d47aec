/* Which names and changes a query asks for. */
#pragma once

#include "db/query/lookup.h"

/* Whether the name contains the pattern, or it or its last part matches it as a glob. */
bool matches_pattern(const char *pattern, const char *name);

bool filter_takes_version(const EventFilter *filter, Str version);

/* The kinds that the filter may take, each between spaces; NULL for all. */
Str filter_kind_words(const EventFilter *filter);

/* By kind and severity. A macro that names a typedef counts as a typedef too. */
bool filter_takes_change(Lookup *lookup, const StoredRelease *old, const StoredRelease *new,
                         const Change *change);
