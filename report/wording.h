/* The sentences that all formats share. Functions return NULL when there is nothing to say. */
#pragma once

#include "signatures/diff/change.h"
#include "signatures/versions/specifier.h"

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

/* "2 ABI breaks, 1 risk" */
Str word_severity_counts(const size_t counts[SEVERITY_COUNT]);

/* "api.h:12", or the file alone. */
Str word_place(Str file, uint32_t line);

/* Untrusted text made printable, and cut at a character boundary after `most` bytes. Never NULL. */
Str word_clipped(const char *foreign, size_t most);

/* Elides the leading and trailing items of a long list that `other` has too. `other` may be
 * NULL. */
const char *word_abridged(const char *text, const char *other);

/* A key made of a change's old and new text, so that a writer can show each pair once. */
Str word_sides(const Change *change);
