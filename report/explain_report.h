/* What `explain` found, for people and for programs. */
#pragma once

#include "report/terminal.h"
#include "signatures/results/explanation.h"

void text_explanation(Terminal *terminal, const Explanation *explanation);
void json_explanation(const Explanation *explanation, Text *out);

/* What changed, and in which release. */
Str word_diagnosis(const Diagnosis *diagnosis);

/* Whether the installed version is too old or too new; NULL if that is not the matter. */
Str word_standing(const Diagnosis *diagnosis);

/* What to do about it. */
Str word_fix(const ExplainedError *error, const Diagnosis *diagnosis);
