/* Writes the reference of change kinds and circumstances for the `rules` command. */
#pragma once

#include "report/terminal.h"

/* Each writes the given `rule` or `circumstance`, or all of them if both are NULL. */
void text_rules(const Rule *rule, const Circumstance *circumstance, Terminal *terminal);
void markdown_rules(const Rule *rule, const Circumstance *circumstance, Text *out);
void json_rules(const Rule *rule, const Circumstance *circumstance, Text *out);

extern const char *const severity_meanings[SEVERITY_COUNT];

/* "binary, source"; "" for none. */
Str word_impact(unsigned impact);
