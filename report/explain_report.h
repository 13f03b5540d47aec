/* Writes the result of `explain` as text or JSON. */
#pragma once

#include "report/terminal.h"
#include "results/explanation.h"

void text_explanation(Terminal *terminal, const Explanation *explanation);
void json_explanation(const Explanation *explanation, Text *out);

/* What changed, and in which release. */
Str word_diagnosis(const Diagnosis *diagnosis);

/* Says whether the installed version is too old or too new; NULL if that is unknown. */
Str word_position(const Diagnosis *diagnosis);

/* Says how to fix the error. */
Str word_fix(const ExplainedError *error, const Diagnosis *diagnosis);
