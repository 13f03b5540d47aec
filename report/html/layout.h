/* The bytes of a changed struct or union, before and after. */
#pragma once

#include "report/diff_report.h"
#include "report/html/data.h"

/* A new row, as readLayout in data/web/layout.js reads it; NULL unless both layouts are known. */
json_t *html_layout(PageData *data, const DiffView *view, const Change *change);
