/* One cause of a diff as Markdown, for the reports of a release and of an upgrade. */
#pragma once

#include "report/diff_report.h"
#include "report/outline.h"

/* Appends a list item. */
void markdown_block(const DiffView *view, const Block *block, Text *out);
