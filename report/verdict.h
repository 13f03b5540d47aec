/* The overall verdict of a diff or check, for formats that must convey the exit status. */
#pragma once

#include "report/diff_report.h"
#include "report/outline.h"

/* The check's status; for a diff, what its exit status says. */
GateStatus diff_view_status(const DiffView *view);

/* The worst public change, accepted or not. */
Severity verdict_with_accepted(const Diff *diff);

/* Whether the verdict would hide something: no other change breaks, and accepted ones are worse. */
bool verdict_hides_accepted(const Diff *diff);

/* "accepted abi-break (2 accepted changes, 1 risk)"; NULL unless verdict_hides_accepted. */
Str word_accepted_verdict(const DiffView *view, const Outline *outline);

/* "Verdict: abi-break (2 ABI breaks, 1 risk)" */
Str word_verdict(const DiffView *view, const Outline *outline);

/* "api.h:12"; NULL for a gap of the whole release. */
Str word_gap_place(const DiffGap *gap);

/* "In the new release, api.h: it does not parse" */
Str word_gap(const DiffGap *gap);
