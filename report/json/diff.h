/* The pieces that the JSON of one pair of releases and of an upgrade share. */
#pragma once

#include "report/json/document.h"

json_t *json_from_release(const Release *release);

/* An item of "gaps", and of "unread". */
json_t *json_from_diff_gap(const DiffGap *gap);
json_t *json_from_unread(const DiffGap *gap);

/* A diff may have a hundred thousand changes, so its lists are written an item at a time, one on
 * each line. json_lists_begin writes and releases the document's other fields. */
void json_lists_begin(json_t *head, const char *first_key, Text *out);
void json_lists_add(json_t *item, Text *out);
void json_lists_next(const char *key, Text *out);
void json_lists_end(Text *out);
