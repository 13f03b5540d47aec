/* Writes the result of `compat` in each format. */
#pragma once

#include "report/format.h"
#include "report/terminal.h"
#include "results/compatibility.h"
#include "results/gate.h"

/* Whether the --against version is blocked or, without --against, every version is. */
bool fit_fails(const PackageFit *fit);

/* The overall status. A failing package takes precedence over an incomplete result. */
GateStatus compat_status(const Compatibility *result);

/* `consumer` is the first path that was read; alerts without a file are placed there. */
void compat_write(const Compatibility *result, Str consumer, Format format, Terminal *terminal);

void compat_write_markdown(const Compatibility *result, Text *out);
void compat_write_html(const Compatibility *result, Text *out);
void compat_write_text(const Compatibility *result, Terminal *terminal);
void compat_write_json(const Compatibility *result, Text *out);

/* Why a use fails or is unchecked. */
Str word_problem(const Problem *problem);
Str word_risk(const Risk *risk);

/* Names what the code needs and is not stored; NULL if there is nothing. */
Str word_unstored(const Compatibility *result);

/* "demo 1.2: 3 blockers", "demo: no known blocker in 1.0 to 1.4; require demo<2" */
Str word_fit(const PackageFit *fit);

/* The message for a result that has no packages. */
Str word_no_use(const Compatibility *result);

/* Equal for the same failure in several places. */
Str blocker_key(const Blocker *blocker);
