/* libabigail's suppression files, as far as they go by names and files. */
#pragma once

#include "support/text.h"
#include "workflows/check/entries.h"

/*
 * Appends an entry for each section. A section that asks for what sigtrail cannot test is left out
 * whole, with a warning: without that condition it would hide more than its author meant.
 */
MUST_CHECK Error *suppressions_parse(Str file, const Text *content, EntryVec *entries,
                                     StrVec *warnings);
