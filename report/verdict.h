/* The overall verdict of a diff or check, for formats that must convey the exit status. */
#pragma once

#include "report/diff_report.h"
#include "report/outline.h"

/* The check's status; for a diff, what its exit status says. */
GateStatus diff_view_status(const DiffView *view);

/* "Verdict: abi-break (2 ABI breaks, 1 risk)" */
Str word_verdict(const DiffView *view, const Outline *outline);

/* "api.h:12"; NULL for a gap of the whole release. */
Str word_gap_place(const DiffGap *gap);

/* "In the new release, api.h: it does not parse" */
Str word_gap(const DiffGap *gap);
