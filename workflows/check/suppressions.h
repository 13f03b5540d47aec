/* Reads libabigail suppression files. Only conditions on names and files are supported. */
#pragma once

#include "support/text.h"
#include "workflows/check/entries.h"

/* Appends an entry for each section. A section with an unsupported property is skipped with a
 * warning: without that condition, it would hide more than its author meant. */
MUST_CHECK Error *suppressions_parse(Str file, const Text *content, EntryVec *entries,
                                     StrVec *warnings);
