/* Foreign text in Markdown. It stays text: no markup, link, mention or reference comes of it. */
#pragma once

#include "signatures/change.h"
#include "support/text.h"

/* A code span. Not for table cells, where a pipe would end it. */
Str markdown_code(const char *text);

/*
 * A sentence with foreign text in it. Every word that is not a plain one becomes a code span:
 * a backslash would stop markup, but code hosts find mentions and links after parsing.
 */
Str markdown_prose(const char *text);

/* "`a`, `b` and 7 more", in about `bytes`; NULL for no names. */
Str markdown_names(StrList names, size_t bytes);

/* Within a list item: "LABELtext" as an item below it, unless `markdown` is NULL. */
void markdown_note(Text *out, const char *label, Str markdown);

/* Within a list item: the old and new spellings of the changes as a diff, each pair once. */
void markdown_sides(Text *out, const Change *const *changes, size_t count);
