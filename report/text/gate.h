/* The end of a check's text report. */
#pragma once

#include "report/diff_report.h"

void gate_write_text(const DiffView *view, Terminal *terminal);
