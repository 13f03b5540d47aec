/* The body of one finding in a text report. */
#pragma once

#include "report/terminal.h"
#include "signatures/change.h"

/* Before and after, consequences, reasons and the hint, each on a line after `indent` spaces. */
void text_change_body(Terminal *terminal, const Change *change, int indent);
