/* Writes the result of `diff` or `check` in each format. */
#pragma once

#include "report/format.h"
#include "report/terminal.h"
#include "results/gate.h"

typedef struct DiffView {
    const Diff *diff;
    const Snapshot *old, *new; /* what was compared, for whole declarations and layouts */
    const Gate *gate;          /* NULL unless this is a check */
    Severity threshold;        /* the mildest severity that fails; SEVERITY_COUNT: none does */
    Str old_label, new_label;  /* titles for a side that names no package */
    Map paths; /* a change's file -> its path from the working folder, if it has one */
    bool with_private;
    bool is_strict;      /* an incomplete result does not pass */
    bool lacks_required; /* a diff lacks evidence that --require names */
} DiffView;

/* "nccl 2.27.3.1", else the label. */
Str diff_view_title(const DiffView *view, Side side);

/* The change's file as an editor or a code host finds it; NULL if it has none. */
Str diff_view_path(const DiffView *view, const Change *change);

/* Like diff_view_path, for any file, such as the configuration. */
Str diff_view_locate(const DiffView *view, Str file);

void diff_write(const DiffView *view, Format format, Terminal *terminal);

/* The writers that diff_write chooses from. */
void diff_write_text(const DiffView *view, Terminal *terminal);
void diff_write_json(const DiffView *view, Terminal *terminal);
void diff_write_markdown(const DiffView *view, Terminal *terminal);
void diff_write_html(const DiffView *view, Terminal *terminal);
void diff_write_sarif(const DiffView *view, Terminal *terminal);
void diff_write_junit(const DiffView *view, Terminal *terminal);
void diff_write_github(const DiffView *view, Terminal *terminal);

/* The text report without its title and verdict. */
void diff_write_text_findings(const DiffView *view, Terminal *terminal);
