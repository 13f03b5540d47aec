/* Puts untrusted text into Markdown without creating markup, links, mentions or references. */
#pragma once

#include "signatures/diff/change.h"
#include "support/text.h"

/* A code span. Not for table cells, where a pipe would end it. */
Str markdown_code(const char *text);

/* A sentence with untrusted text. Every word that is not plain becomes a code span. Backslashes
 * would stop markup, but code hosts find mentions and links after parsing. */
Str markdown_prose(const char *text);

/* "`a`, `b` and 7 more", in about `bytes`; NULL for no names. */
Str markdown_names(StrList names, size_t bytes);

/* Within a list item: "LABELtext" as an item below it, unless `markdown` is NULL. */
void markdown_note(Text *out, const char *label, Str markdown);

/* Within a list item: the old and new spellings of the changes as a diff, each pair once. */
void markdown_sides(Text *out, const Change *const *changes, size_t count);
