/* Which releases a consumer works with, in each format. */
#pragma once

#include "report/format.h"
#include "report/terminal.h"
#include "signatures/results/compatibility.h"

/* Whether the version that was asked about is blocked or, without one, every version. */
bool fit_fails(const Compatibility *result, const PackageFit *fit);
bool compat_fails(const Compatibility *result);

/* `consumer` is the first path that was read. */
void compat_write(const Compatibility *result, Str consumer, Format format, Terminal *terminal);

void compat_write_markdown(const Compatibility *result, Text *out);
void compat_write_html(const Compatibility *result, Text *out);
void compat_write_text(const Compatibility *result, Terminal *terminal);
void compat_write_json(const Compatibility *result, Text *out);

/* Why a use fails or is unchecked. */
Str word_objection(const Objection *objection);

/* "demo 1.2: 3 blockers", "demo: no known blocker in 1.0 to 1.4; require demo<2" */
Str word_fit(const Compatibility *result, const PackageFit *fit);

/* For a result without packages. */
Str word_no_use(const Compatibility *result);

/* Equal for the same failure in several places. */
Str blocker_key(const Blocker *blocker);
