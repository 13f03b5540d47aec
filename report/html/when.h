/* Timelines, for the page of `when` and for the site's search. */
#pragma once

#include "report/html/data.h"
#include "results/history.h"

void html_when(const Answer *answer, Text *out);

/* A new row, as readMatch in data/web/timeline.js reads it. */
json_t *html_match(PageData *data, const Match *match);
