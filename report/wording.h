/* The sentences that all formats share. Each returns NULL when there is nothing to say. */
#pragma once

#include "signatures/change.h"
#include "signatures/specifier.h"

Str word_hint(Hint hint);

/* Why the verdict is not the kind's usual one. */
Str word_circumstances(Circumstances given);

/* "size 48 → 72 bytes; 3 fields shift (x 8 → 12, ...)" */
Str word_details(DetailList details);

/* "a, b, c and 7 more", in about `width` columns. */
Str word_list(StrList names, size_t width);

/* "1.0 to 1.7, 1.9" */
Str word_ranges(const VersionRanges *ranges);

/* "symbols, dwarf" */
Str word_evidence(unsigned evidence);

/* "1 change", "3 changes" */
Str word_count(size_t count, const char *noun);
