/* What the timeline of a name and a list of changes share. */
#pragma once

#include "report/terminal.h"
#include "signatures/results/history.h"

/* "1.0 → 1.2 (2025-06-12)", and what makes that less than exact. `history` may be NULL. */
void text_step(Terminal *terminal, Str history, const Event *event);

/* The severity, the kind and the member, on one line. */
void text_event_title(Terminal *terminal, const Change *change, bool with_name);

/* Says how two releases were read differently, if they were, and what to do. */
void text_reading_advice(Terminal *terminal, unsigned reading, int indent);
