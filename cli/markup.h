/* The interface through which the manual is rendered as roff or Markdown. Arguments are plain
 * text. */
#pragma once

#include "support/text.h"

typedef struct Markup {
    void (*title)(Text *out, const char *summary);
    void (*section)(Text *out, const char *heading);
    void (*subsection)(Text *out, const char *heading);
    void (*paragraph)(Text *out, const char *text);
    void (*code)(Text *out, const char *lines);
    void (*list)(Text *out, const char *terms); /* starts a list; `terms` heads its first column */
    void (*item)(Text *out, const char *term, const char *meaning);
} Markup;

extern const Markup man_markup, markdown_markup;
