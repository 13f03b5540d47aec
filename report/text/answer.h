/* Text output that `when`, `show` and `search` share. */
#pragma once

#include "report/terminal.h"
#include "results/history.h"

/* The name and what it is, without ending the line. */
void text_match_heading(Terminal *terminal, const Match *match);

/* Says why nothing matched, if so, and how many private names were left out. */
void text_answer_end(Terminal *terminal, const Answer *answer);

/* Says that the database is empty, and how to fill it. */
void text_empty_database(Terminal *terminal);
