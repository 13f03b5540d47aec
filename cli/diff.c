#include "cli/reports.h"
#include "packages/locations.h"
#include "packages/stack/stack.h"
#include "report/upgrade_report.h"
#include "report/verdict.h"
#include "report/wording.h"
#include "support/console.h"
#include "support/file.h"
#include "workflows/stored_bases.h"
#include "workflows/upgrade/upgrade.h"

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

/* --old and --new, and the options that pick parts of one release, read a folder as one release. */
static Error *are_stacks(const Options *options, bool *both) {
    const AnalysisOptions *analysis = &options->load.analysis;
    const Str *inputs = options->arguments.items;
    *both = false;
    if (!options->arguments.count || analysis->paths.count ||
        analysis->headers.public_headers.count || options->scope.modules.count ||
        options->scope.libraries.count)
        return NULL;
    bool is_old = names_stack(inputs[SIDE_OLD]), is_new = names_stack(inputs[SIDE_NEW]);
    *both = is_old && is_new;
    if (is_old == is_new)
        return NULL;
    Str stack = inputs[is_old ? SIDE_OLD : SIDE_NEW], other = inputs[is_old ? SIDE_NEW : SIDE_OLD];
    if (names_path(other) && !is_pattern(other) && !file_exists(other))
        return error_from_errno(other);
    Str fault = str_format("%s is a stack of packages, but %s is not", input_label(stack),
                           input_label(other));
    if (!file_is_folder(stack))
        return error_new("%s; give two stacks, or two releases", fault);
    console_note("%s, so both are read as one release each", fault);
    return NULL;
}

static UpgradeRequest request_of(const Options *options) {
    return (UpgradeRequest){&options->load, &options->scope, LIST_OF(options->consumers),
                            LIST_OF(options->excluded), options->last_stage};
}

static void write_upgrade(const void *view, Format format, Terminal *terminal) {
    upgrade_write(view, format, terminal);
}

static void note_lacking(unsigned lacking) {
    if (lacking)
        console_note("required evidence is not on both sides: %s", word_evidence(lacking));
}

/* Code hosts know a file by its path from the top of the repository. */
static void locate_uses(const AffectedUses *uses, Map *paths) {
    FOR_EACH (use, *uses)
        if (!use->user && !map_has(paths, use->problem.file))
            map_put(paths, use->problem.file, locate_in_checkout(use->problem.file));
}

static Error *report_upgrade(const Upgrade *upgrade, DiffView common, const Options *options,
                             Outcome *outcome) {
    AUTO(map_free) Map paths = {0};
    unsigned compared = 0;
    bool has_changed = false;
    FOR_EACH (package, upgrade->packages) {
        has_changed |= package->status == PACKAGE_CHANGED && !package->is_unread;
        compared |= package->diff.evidence;
        locate_uses(&package->uses, &paths);
        locate_uses(&package->unchecked, &paths);
    }
    if (has_changed && !compared && options->load.analysis.evidence != EVIDENCE_ALL)
        return error_new("nothing to analyse: no package that changed has the kinds that "
                         "--evidence names");
    unsigned lacking = options->required_evidence & ~compared;
    common.lacks_required = lacking != 0;
    UpgradeView view = {upgrade, common, paths};
    TRY(write_each_report(write_upgrade, &view, options, outcome));
    note_lacking(lacking);
    outcome->status = status_of_gate(upgrade_status(&view));
    return NULL;
}

static Error *diff_releases(const StrList sides[2], DiffView view, const Options *options,
                            Outcome *outcome) {
    AUTO(snapshot_free) Snapshot old = {0};
    AUTO(snapshot_free) Snapshot new = {0};
    AUTO(map_free) Map paths = {0};
    bool wants_paths = options->reports.count || !(BASIC_FORMATS & (1U << options->format));
    AnalysisRequest requests[] = {{sides[SIDE_OLD], .snapshot = &old},
                                  {sides[SIDE_NEW], &new, .paths = wants_paths ? &paths : NULL}};
    TRY(load_releases(requests, COUNT_OF(requests), &options->load));
    view.old = &old;
    view.new = &new;
    view.paths = paths;
    if (options->consumers.count) {
        AUTO(upgrade_free) Upgrade upgrade = {0};
        UpgradeRequest request = request_of(options);
        TRY(upgrade_of_release(&old, &new, &request, &upgrade));
        return report_upgrade(&upgrade, view, options, outcome);
    }
    AUTO(diff_free) Diff diff = {0};
    TRY(diff_in_scope(&old, &new, &options->scope, &diff));
    TRY(diff_consult_stored_bases(options->load.database, &new, &diff));
    unsigned lacking = options->required_evidence & ~diff.evidence;
    view.diff = &diff;
    view.lacks_required = lacking != 0;
    TRY(write_reports(&view, options, outcome));
    note_lacking(lacking);
    outcome->status = status_of_gate(diff_view_status(&view));
    return NULL;
}

static Error *run(const Options *options, Outcome *outcome) {
    StrList sides[2] = {0};
    bool is_of_stacks = false;
    TRY(choose_inputs(options, sides));
    TRY(are_stacks(options, &is_of_stacks));
    DiffView view = {.threshold = options->fail_on,
                     .old_label = label_inputs(sides[SIDE_OLD]),
                     .new_label = label_inputs(sides[SIDE_NEW]),
                     .with_private = options->all,
                     .is_strict = options->strict};
    if (!is_of_stacks)
        return diff_releases(sides, view, options, outcome);
    AUTO(upgrade_free) Upgrade upgrade = {0};
    UpgradeRequest request = request_of(options);
    TRY(upgrade_of_stacks(options->arguments.items, &request, &upgrade));
    return report_upgrade(&upgrade, view, options, outcome);
}

const Command command_diff = {
    .name = "diff",
    .usage = "OLD NEW | STACK STACK | --old INPUT... --new INPUT...",
    .summary = "what changed between two releases or stacks, and what it breaks",
    .description =
        "Compares two releases. An input is a library, header, folder, archive or snapshot,\n"
        "pypi:NAME==VERSION, conda:NAME=VERSION[=BUILD], git:REPO@REF, or PACKAGE@VERSION from\n"
        "the database. Two stacks (environments, saved images or files of pins) are compared\n"
        "package by package. --used-by lists only what worked for your code and no longer does.\n"
        "Exits 1 if something breaks, and 3 if the releases share no evidence to tell by. With\n"
        "--strict, also exits 3 if a part that differs could not be read.\n\n"
        "Examples:\n"
        "  sigtrail diff pypi:nvidia-cuda-runtime-cu12==12.9.79 pypi:nvidia-cuda-runtime==13.0.96\n"
        "  sigtrail diff old/libfoo.so new/libfoo.so --format json\n"
        "  sigtrail diff --old v1/include --old v1/lib --new v2/include --new v2/lib\n"
        "  sigtrail diff nccl@2.22.3.1 nccl@2.27.3.1\n"
        "  sigtrail diff old-venv new-venv --used-by src --report html=upgrade.html\n",
    .option_groups = OPTIONS_SIDES | OPTIONS_READING | OPTIONS_VERDICT | OPTIONS_PACKAGE,
    .formats = ALL_FORMATS,
    .takes_files = true,
    .most_arguments = 2,
    .run = run,
};
