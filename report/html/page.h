/* The frame of every page: one file that holds its styles, scripts and data. */
#pragma once

#include "report/html/data.h"

typedef struct HtmlPage {
    Str title;
    const char *scripts; /* the names of files under data/web, between spaces, in order */
    bool loads_scripts;  /* from beside itself, as the site's search does */
    Text trail;          /* HTML: the links to the pages above this one */
    Text body;           /* HTML */
    PageData data;
} HtmlPage;

/* Appends the whole document. */
void html_page_write(HtmlPage *page, Text *out);
void html_page_free(HtmlPage *page);

/* Appends `markup`, with each "%s" replaced by the next argument as text. NULL is no text. */
PRINTF_LIKE(2) void html_add(Text *out, const char *markup, ...);

/* "12,345" */
Str html_number(size_t number);

/* "ABI break", "risk" */
const char *html_severity_noun(Severity severity);
