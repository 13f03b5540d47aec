/* Builds the HTML page of a diff without writing it, so that the site can add its links. */
#pragma once

#include "report/diff_report.h"
#include "report/html/page.h"
#include "report/outline.h"

void html_diff_page(const DiffView *view, const Outline *outline, HtmlPage *page);

/* Parts of that, for the page of an upgrade: the title and scripts; the data of each cause. */
void html_diff_begin(Str old, Str new, HtmlPage *page);
void html_diff_causes(const DiffView *view, const Outline *outline, PageData *data);
