/* The reference of kinds and circumstances. */
#pragma once

#include "report/terminal.h"

/* Each writes all when `rule` and `circumstance` are both NULL, and else the one that is set. */
void text_rules(const Rule *rule, const Circumstance *circumstance, Terminal *terminal);
void markdown_rules(const Rule *rule, const Circumstance *circumstance, Text *out);
void json_rules(const Rule *rule, const Circumstance *circumstance, Text *out);

extern const char *const severity_meanings[SEVERITY_COUNT];

/* "binary, source"; "" for none. */
Str word_impact(unsigned impact);
