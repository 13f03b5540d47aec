/* The body of one finding in a text report. */
#pragma once

#include "report/terminal.h"
#include "results/gate.h"
#include "signatures/diff/change.h"

/* Before and after, consequences, reasons and the hint, each on a line after `indent` spaces. */
void text_change_body(Terminal *terminal, const Change *change, int indent);

/* Parts of the body: "- before" and "+ after"; and "label: text", omitted if `text` is NULL. */
void text_change_sides(Terminal *terminal, const Change *change, int indent);
void text_change_note(Terminal *terminal, int indent, const char *label, const char *text);

Style status_style(GateStatus status);
