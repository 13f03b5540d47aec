/* Which releases a consumer works with, in each format. */
#pragma once

#include "report/terminal.h"
#include "signatures/compatibility.h"

void compat_write_text(const Compatibility *result, Terminal *terminal);
void compat_write_json(const Compatibility *result, Text *out);

/* Why a use fails or is unchecked. */
Str word_objection(const Objection *objection);
