/*
 * A Markdown document that always fits in a pull-request comment. It is a list of parts, which
 * share the room, so that a flood in one cannot crowd out another. A part is cut between
 * its items, and says how much it left out.
 */
#pragma once

#include "support/text.h"

typedef struct PageItem {
    size_t end;    /* in the part's body */
    size_t weight; /* how many of the part's `noun` it stands for */
} PageItem;

typedef struct Part {
    Text heading; /* always written; a few thousand bytes at most */
    Text body;
    const char *noun;
    size_t unfolded; /* later items are behind a click */
    size_t shares;   /* of the room, when not all fits; 1 unless it is set */
    VEC(PageItem) items;
    size_t weight, shown;
} Part;

typedef VEC(Part) Page;

/* Valid until the next part is added. */
Part *page_add(Page *page, const char *noun, size_t unfolded);

/* Whether an item that is written now could be shown. If not, just end it, so that it counts. */
bool part_has_room(const Part *part);

/* Makes an item of what the body gained since the last one. */
void part_end_item(Part *part, size_t weight);

/* Adds a list item of one line, which stands for one thing. */
void part_add_line(Part *part, Str markdown);

void page_write(Page *page, Text *out);
void page_free(Page *page);
