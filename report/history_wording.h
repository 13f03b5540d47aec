/* What every format says about a history. */
#pragma once

#include "signatures/results/history.h"

/* "1.0 to 1.4, 2.0": the periods with this presence; NULL if there are none. */
Str word_periods(const Match *match, Presence presence);

/* "nccl (x86_64)" */
Str word_history(Str package, Str variant);

/* "function", "field", "symbol" */
const char *word_match_kind(const Match *match);

/* Why a presence can be unknown. */
const char *word_unknown(const Match *match);

/* Whether `match` is the symbol behind the match before it, and is there in the same releases. */
bool match_echoes_previous(const Answer *answer, const Match *match);

/* The versions; if `in_full`, all of them and with their reasons. */
Str word_missing(MissingList missing, bool in_full);

static inline bool same_step(const Event *left, const Event *right) {
    return left->version == right->version && left->previous == right->previous;
}
