/* The report as a page, for the site to add its links to. */
#pragma once

#include "report/diff_report.h"
#include "report/html/page.h"
#include "report/outline.h"

void html_diff_page(const DiffView *view, const Outline *outline, HtmlPage *page);
