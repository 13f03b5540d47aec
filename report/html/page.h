/* The frame of every page: one file that holds its styles, scripts and data. */
#pragma once

#include "report/html/data.h"
#include "results/gate.h"

typedef struct HtmlPage {
    Str title;
    const char *scripts; /* space-separated names of files in data/web, in order */
    bool loads_scripts;  /* let the page load sibling scripts, as the site's search does */
    Text trail;          /* HTML: breadcrumb links */
    Text body;           /* HTML */
    PageData data;
} HtmlPage;

/* Appends the whole document. */
void html_page_write(HtmlPage *page, Text *out);
void html_page_free(HtmlPage *page);

/* Appends `markup`, with each "%s" replaced by the next argument, HTML-escaped. NULL is empty. */
PRINTF_LIKE(2) void html_add(Text *out, const char *markup, ...);

/* "12,345" */
Str html_number(size_t number);

/* "ABI break", "risk" */
const char *html_severity_noun(Severity severity);

/* The CSS class of a banner with this status. */
const char *html_status_tone(GateStatus status);
