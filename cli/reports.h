/* Shared by `diff` and `check`: writes one comparison in each requested format. */
#pragma once

#include "cli/command.h"
#include "report/diff_report.h"

/* The inputs as a title, without credentials. */
Str label_inputs(StrList inputs);

typedef void (*ReportWriter)(const void *result, Format format, Terminal *terminal);

/* Writes --format to the outcome, and each --report to its file. */
MUST_CHECK Error *write_each_report(ReportWriter write, const void *result, const Options *options,
                                    Outcome *outcome);

/* The same, for one pair of releases. */
MUST_CHECK Error *write_reports(const DiffView *view, const Options *options, Outcome *outcome);
