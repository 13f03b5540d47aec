/* The data for the diagram of a changed struct or union, before and after. */
#pragma once

#include "report/diff_report.h"
#include "report/html/data.h"

/* A new row for readLayout in data/web/layout.js; NULL unless both layouts are known and differ. */
json_t *html_layout(PageData *data, const DiffView *view, const Change *change);
