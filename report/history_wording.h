/* The sentences about a name's history that all formats share. */
#pragma once

#include "results/history.h"

/* "1.0 to 1.4, 2.0": the periods with this presence; NULL if there are none. */
Str word_periods(const Match *match, Presence presence);

/* "nccl (x86_64)" */
Str word_history(Str package, Str variant);

/* "function", "field", "symbol" */
const char *word_match_kind(const Match *match);

/* Why a presence can be unknown. */
const char *word_unknown(const Match *match);

/* Whether `match` is the symbol of the preceding match, and is present in the same releases. */
bool match_echoes_previous(const Answer *answer, const Match *match);

/* Lists the missing versions: shortened or, if `in_full`, all of them with their reasons. */
Str word_missing(MissingList missing, bool in_full);

static inline bool same_step(const Event *left, const Event *right) {
    return left->version == right->version && left->previous == right->previous;
}

/* A warning about stale or unreadable stored changes; NULL if there are none. */
Str word_answer_doubts(const Answer *answer);
