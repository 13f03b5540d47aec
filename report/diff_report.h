/* A diff, in each format. */
#pragma once

#include "report/terminal.h"
#include "signatures/diff/diff.h"

typedef struct DiffView {
    const Diff *diff;
    Str old_label, new_label; /* for a side that names no package */
    bool with_private;

} DiffView;

void diff_write_text(const DiffView *view, Terminal *terminal);
void diff_write_json(const DiffView *view, Text *out);
