/* A Markdown document that always fits in a pull-request comment. Its parts share the room, so that
 * one long part cannot crowd out the others. A part is cut between items, and says how many it left
 * out. */
#pragma once

#include "results/gate.h"
#include "support/text.h"

typedef struct PageItem {
    size_t end;    /* in the part's body */
    size_t weight; /* how many of the part's `noun` it stands for */
} PageItem;

typedef struct Part {
    Text heading; /* always written; a few thousand bytes at most */
    Text body;
    const char *noun;
    size_t unfolded; /* items after this many are collapsed in <details> */
    size_t shares;   /* its relative share of the room; 1 by default */
    VEC(PageItem) items;
    size_t weight, shown;
} Part;

typedef VEC(Part) Page;

/* Valid until the next part is added. */
Part *page_add(Page *page, const char *noun, size_t unfolded);

/* Whether another item could be shown. If not, skip its text but call part_end_item to count it. */
bool part_has_room(const Part *part);

/* Ends an item: the text added to the body since the previous item. */
void part_end_item(Part *part, size_t weight);

/* Adds a one-line list item of weight 1. */
void part_add_line(Part *part, Str markdown);

void page_write(Page *page, Text *out);
void page_free(Page *page);

/* The emoji that opens a comment. */
const char *markdown_status_mark(GateStatus status);
