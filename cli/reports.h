/* What diff and check share: one comparison, written in each format that was asked for. */
#pragma once

#include "cli/command.h"
#include "report/diff_report.h"

/* The inputs as a title, without credentials. */
Str label_inputs(StrList inputs);

/* Writes --format to the outcome, and each --report to its file. */
MUST_CHECK Error *write_reports(const DiffView *view, const Options *options, Outcome *outcome);
