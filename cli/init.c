#include "workflows/check/init.h"
#include "cli/command.h"
#include "packages/inventory.h"
#include "report/wording.h"
#include "support/file.h"
#include "workflows/check/baseline.h"
#include "workflows/check/config.h"
#include "workflows/check/sides.h"

/* Writes the baseline snapshot if it does not exist yet, and sets `*written` accordingly. */
static Error *start_baseline(const Project *project, const Options *options, bool *written) {
    StrList baseline = {project->baseline.items, project->baseline.count};
    *written = !file_exists(baseline.items[0]) && !baseline_check_writable(baseline);
    if (!*written)
        return NULL;
    AUTO(sides_free) CheckSides sides = {0};
    LoadOptions load = options->load;
    load.package = project->package;
    TRY(sides_load((StrList){0}, (StrList){project->inputs.items, project->inputs.count}, &load,
                   &sides));
    return baseline_write(baseline.items[0], &sides.new);
}

static Error *run(const Options *options, Outcome *outcome) {
    if (file_exists(CONFIG_NAME))
        return error_new(CONFIG_NAME ": it exists already; edit it, or remove it to start again");
    AUTO(project_free) Project project = {.package = options->load.package};
    FOR_EACH (input, options->arguments)
        VEC_PUSH(&project.inputs, input_label(*input));
    FOR_EACH (input, options->baseline)
        VEC_PUSH(&project.baseline, input_label(*input));
    TRY(project_discover(&project));
    bool has_snapshot = false;
    TRY(start_baseline(&project, options, &has_snapshot));
    AUTO(text_free) Text config = {0};
    project_write_config(&project, &config);
    TRY(file_write(CONFIG_NAME, &config));

    Terminal *terminal = &outcome->terminal;
    terminal_line(terminal, STYLE_BOLD, "Wrote " CONFIG_NAME "%s%s", has_snapshot ? " and " : "",
                  has_snapshot ? project.baseline.items[0] : "");
    terminal_line(terminal, STYLE_PLAIN, "  inputs:   %s",
                  word_list((StrList){project.inputs.items, project.inputs.count}, 200));
    terminal_line(terminal, STYLE_PLAIN, "  baseline: %s", project.baseline.items[0]);
    if (project.may_need_build)
        terminal_line(terminal, STYLE_YELLOW,
                      "No built library was found, so exports are not checked. For that, build, "
                      "remove what was written, and run this again.");
    terminal_line(terminal, STYLE_PLAIN, "Commit %s, and run 'sigtrail check' before each merge.",
                  has_snapshot ? "both" : "it");
    return NULL;
}

const Command command_init = {
    .name = "init",
    .usage = "[INPUT...]",
    .summary = "write a " CONFIG_NAME " for this project",
    .description =
        "Finds the project's public headers, built libraries and Python packages, unless they are\n"
        "given, and writes " CONFIG_NAME ". The baseline is the latest git tag where source alone\n"
        "is checked; otherwise it is a snapshot of the inputs, which is written too.\n\n"
        "Examples:\n"
        "  sigtrail init\n"
        "  sigtrail init include build/libfoo.so --version 1.4.0\n"
        "  sigtrail init src/foo --baseline pypi:foo==latest\n",
    .option_groups = OPTIONS_BASELINE | OPTIONS_PACKAGE | OPTIONS_VERSION,
    .has_no_json = true,
    .takes_files = true,
    .most_arguments = SIZE_MAX,
    .run = run,
};
