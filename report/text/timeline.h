/* Text output that a name's timeline and a list of changes share. */
#pragma once

#include "report/terminal.h"
#include "results/history.h"

/* Writes "1.0 → 1.2 (2025-06-12)", and any doubts about that dating. `history` may be NULL. */
void text_step(Terminal *terminal, Str history, const Event *event);

/* The severity, the kind and the member, on one line. */
void text_event_title(Terminal *terminal, const Change *change, bool with_name);

/* Says how two releases were read differently, if they were, and what to do. */
void text_reading_advice(Terminal *terminal, unsigned reading, int indent);
