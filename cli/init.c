#include "cli/check.h"
#include "cli/command.h"
#include "packages/inventory.h"
#include "report/text/project.h"
#include "support/file.h"
#include "workflows/check/baseline.h"
#include "workflows/check/config.h"
#include "workflows/check/sides.h"
#include "workflows/init/project.h"

/* Writes the baseline snapshot if it does not exist yet, and sets `*written` accordingly. The
 * inputs are read with the settings in `content`, as `check` will read them. */
static Error *start_baseline(const Project *project, const Text *content, const Options *given,
                             bool *written) {
    StrList baseline = LIST_OF(project->baseline);
    *written = !file_exists(baseline.items[0]) && !baseline_check_writable(baseline);
    if (!*written)
        return NULL;
    AUTO(config_free) Config config = {0};
    AUTO(options_free) Options options = {0};
    AUTO(sides_free) CheckSides sides = {0};
    TRY(config_parse(str_intern(CONFIG_NAME), content, &config));
    TRY(check_merge_options(&config, given, &options));
    TRY(sides_load(str_intern("."), (StrList){0}, LIST_OF(project->inputs), &options.load, &sides));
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
    AUTO(text_free) Text config = {0};
    project_write_config(&project, &config);
    TRY(start_baseline(&project, &config, options, &has_snapshot));
    TRY(file_write(CONFIG_NAME, &config));

    project_write_text(&project, CONFIG_NAME, has_snapshot, &outcome->terminal);
    return NULL;
}

const Command command_init = {
    .name = "init",
    .usage = "[INPUT...]",
    .summary = "write a " CONFIG_NAME " for this project",
    .description =
        "Finds the project's installed headers, built libraries, Python packages and bindings,\n"
        "unless they are given, writes " CONFIG_NAME ", and says what it left out. The baseline\n"
        "is the latest git tag where source alone is checked; otherwise it is a snapshot of the\n"
        "inputs, which is written too.\n\n"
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
