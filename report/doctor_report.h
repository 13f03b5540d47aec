/* Writes the result of `doctor` in each format. */
#pragma once

#include "report/ci/alerts.h"
#include "report/format.h"
#include "report/terminal.h"
#include "results/health.h"

void doctor_write(const StackHealth *health, Format format, Terminal *terminal);

void doctor_write_text(const StackHealth *health, Terminal *terminal);
void doctor_write_json(const StackHealth *health, Text *out);
void doctor_write_markdown(const StackHealth *health, Text *out);
void doctor_write_html(const StackHealth *health, Text *out);
Alerts alerts_from_health(const StackHealth *health);

/* A constraints file for pip and uv, with one fix for each problem that has any. */
void doctor_write_constraints(const StackHealth *health, Text *out);

/* The whole result in one sentence. */
Str word_stack_health(const StackHealth *health);

/* Who needs what from whom. */
Str word_need(const StackProblem *problem);

/* The last line of the traceback, or the loader's message; NULL if there is none to foresee. */
Str word_error(const StackProblem *shown);

/* What to do; never NULL. */
Str word_remedy(const StackProblem *problem);

/* Why a doubt is not a problem. */
Str word_doubt(const StackProblem *doubt);

Str word_stale_entry(const Acceptance *entry);

/* What is told of a problem below its headline. */
typedef struct ProblemNote {
    const char *label;
    Str text;
    bool is_code;
} ProblemNote;

typedef VEC(ProblemNote) ProblemNotes;

/* Lists are cut to about `width` columns. The caller frees the vector. */
ProblemNotes word_problem_notes(const StackProblem *problem, size_t width);
