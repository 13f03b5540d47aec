#include "cli/reports.h"
#include "report/verdict.h"
#include "report/wording.h"
#include "support/console.h"
#include "workflows/compat/compat.h"
#include "workflows/stored_bases.h"

static Error *choose_inputs(const Options *options, StrList sides[2]) {
    const StrVec *old = &options->old_inputs, *new = &options->new_inputs;
    if (options->arguments.count == 2 && !old->count && !new->count) {
        sides[SIDE_OLD] = (StrList){&options->arguments.items[0], 1};
        sides[SIDE_NEW] = (StrList){&options->arguments.items[1], 1};
    } else if (!options->arguments.count && old->count && new->count) {
        sides[SIDE_OLD] = (StrList){old->items, old->count};
        sides[SIDE_NEW] = (StrList){new->items, new->count};
    } else {
        return error_new("diff needs OLD and NEW, or both --old and --new; see "
                         "'sigtrail diff --help'");
    }
    return NULL;
}

static Error *run(const Options *options, Outcome *outcome) {
    StrList sides[2] = {0};
    TRY(choose_inputs(options, sides));
    AUTO(snapshot_free) Snapshot old = {0};
    AUTO(snapshot_free) Snapshot new = {0};
    AUTO(map_free) Map paths = {0};
    bool wants_paths = options->reports.count || !(BASIC_FORMATS & (1U << options->format));
    AnalysisRequest requests[] = {{sides[SIDE_OLD], .snapshot = &old},
                                  {sides[SIDE_NEW], &new, .paths = wants_paths ? &paths : NULL}};
    TRY(load_releases(requests, COUNT_OF(requests), &options->load));

    AUTO(diff_free) Diff diff = {0};
    TRY(diff_in_scope(&old, &new, &options->scope, &diff));
    TRY(diff_consult_stored_bases(options->load.database, &new, &diff));
    if (options->consumers.count)
        TRY(compat_keep_used((StrList){options->consumers.items, options->consumers.count}, &old,
                             &new, &diff));
    unsigned lacking = options->required_evidence & ~diff.evidence;
    DiffView view = {.diff = &diff,
                     .old = &old,
                     .new = &new,
                     .threshold = options->fail_on,
                     .old_label = label_inputs(sides[SIDE_OLD]),
                     .new_label = label_inputs(sides[SIDE_NEW]),
                     .paths = paths,
                     .with_private = options->all,
                     .is_strict = options->strict,
                     .lacks_required = lacking != 0};
    TRY(write_reports(&view, options, outcome));
    if (lacking)
        console_note("required evidence is not on both sides: %s", word_evidence(lacking));
    outcome->status = status_of_gate(diff_view_status(&view));
    return NULL;
}

const Command command_diff = {
    .name = "diff",
    .usage = "OLD NEW | --old INPUT... --new INPUT...",
    .summary = "what changed between two releases, and what it breaks",
    .description =
        "Compares two releases. An input is a library, header, folder, archive or snapshot,\n"
        "pypi:NAME==VERSION, conda:NAME=VERSION[=BUILD], git:REPO@REF, or PACKAGE@VERSION from\n"
        "the database.\n"
        "Exits 1 if something breaks, and 3 if the releases share no evidence to tell by. With\n"
        "--strict, also exits 3 if a part that differs could not be read.\n\n"
        "Examples:\n"
        "  sigtrail diff pypi:nvidia-cuda-runtime-cu12==12.9.79 pypi:nvidia-cuda-runtime==13.0.96\n"
        "  sigtrail diff old/libfoo.so new/libfoo.so --format json\n"
        "  sigtrail diff --old v1/include --old v1/lib --new v2/include --new v2/lib\n"
        "  sigtrail diff nccl@2.22.3.1 nccl@2.27.3.1\n",
    .option_groups = OPTIONS_SIDES | OPTIONS_READING | OPTIONS_VERDICT | OPTIONS_PACKAGE,
    .formats = ALL_FORMATS,
    .takes_files = true,
    .most_arguments = 2,
    .run = run,
};
