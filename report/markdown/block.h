/* One cause in a Markdown report. */
#pragma once

#include "report/diff_report.h"
#include "report/outline.h"

/* Appends a list item. */
void markdown_block(const DiffView *view, const Block *block, Text *out);
