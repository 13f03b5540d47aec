/* What the texts of when, show and search share. */
#pragma once

#include "report/terminal.h"
#include "signatures/history.h"

/* "1.0 to 1.4, 2.0": the periods with this presence; NULL if there are none. */
Str word_periods(const Match *match, Presence presence);

/* "nccl (x86_64)" */
Str word_history(Str package, Str variant);

/* "function", "field", "symbol" */
const char *word_match_kind(const Match *match);

/* Why a presence can be unknown. */
const char *word_unknown(const Match *match);

/* The name and what it is, without ending the line. */
void text_match_heading(Terminal *terminal, const Match *match);

/* Whether `match` is the symbol behind the match before it, and is there in the same releases. */
bool match_echoes_previous(const Answer *answer, const Match *match);

/* Says why nothing matched, if so, and how many private names were left out. */
void text_answer_end(Terminal *terminal, const Answer *answer);

/* Says how to fill it. */
void text_empty_database(Terminal *terminal);
