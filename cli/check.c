#include "cli/check.h"

#include "cli/reports.h"
#include "packages/locations.h"
#include "report/gate_wording.h"
#include "report/wording.h"
#include "support/console.h"
#include "support/file.h"
#include "support/path.h"
#include "workflows/check/accept.h"
#include "workflows/check/baseline.h"
#include "workflows/check/config.h"
#include "workflows/check/sides.h"
#include "workflows/check/suppressions.h"
#include "workflows/check/verdict.h"

#include <time.h>

Error *check_merge_options(const Config *config, const Options *given, Options *merged) {
    AUTO_VEC StrVec arguments = {0};
    FOR_EACH (setting, config->settings) {
        Str words[] = {str_intern(setting->option), setting->value};
        Str shown = str_format("%s:%u: '%s'", config->file, setting->line, setting->key);
        TRY(options_check_value(words[0], shown, setting->value, command_check.option_groups));
        if (str_vec_contains(&given->named, words[0]))
            continue;
        VEC_PUSH(&arguments, words[0]);
        if (words[1])
            VEC_PUSH(&arguments, words[1]);
    }
    FOR_EACH (argument, given->command_line)
        VEC_PUSH(&arguments, *argument);
    return options_parse((StrList){arguments.items, arguments.count}, command_check.option_groups,
                         merged);
}

Error *check_accept_options(const Options *options) {
    if (options->accept && options->update)
        return error_new("--accept and --update exclude each other: a new baseline needs no entry");
    if (options->accept != (options->reason != NULL))
        return error_new(options->accept ? "--accept needs --reason, which says why"
                                         : "--reason goes with --accept");
    if (options->reason && reason_is_placeholder(options->reason))
        return error_new("--reason '%s' is a placeholder; say why users can bear the change",
                         options->reason);
    return NULL;
}

Error *check_read_config(const Options *given, Config *config) {
    Str file = given->config ? given->config : config_find();
    AUTO(text_free) Text content = {0};
    if (!file)
        return NULL;
    TRY(config_read_file(file, &content));
    return config_parse(file, &content, config);
}

static Error *configure(const Options *given, Config *config, Options *merged) {
    TRY(check_read_config(given, config));
    Str file = config->file;
    AUTO(text_free) Text content = {0};
    TRY(check_merge_options(config, given, merged));
    if (!merged->baseline.count)
        return file ? error_new("%s: it names no baseline; add one, or give --baseline", file)
                    : error_new("check needs --baseline, or a " CONFIG_NAME
                                ", which 'sigtrail init' writes");
    AUTO_VEC StrVec warnings = {0};
    FOR_EACH (path, merged->suppressions) {
        text_truncate(&content, 0);
        TRY(config_read_file(*path, &content));
        TRY(suppressions_parse(*path, &content, &config->entries, &warnings));
    }
    FOR_EACH (warning, warnings)
        console_note("warning: %s", *warning);
    return NULL;
}

Str today(void) {
    char day[16] = "";
    time_t now = time(NULL);
    (void)strftime(day, sizeof day, "%Y-%m-%d", gmtime(&now));
    return str_intern(day);
}

static Error *update(Str file, const Snapshot *snapshot, const Gate *gate) {
    TRY(baseline_write(file, snapshot));
    console_note("wrote the baseline %s; commit it", file);
    if (gate && gate->small_version)
        console_note("warning: %s", word_small_version(gate));
    size_t spent = 0;
    if (gate)
        FOR_EACH (entry, gate->acceptances)
            spent += (*entry)->uses && (*entry)->file == gate->configuration;
    if (spent)
        console_note("the baseline now has what %s accepted, so remove %s", gate->configuration,
                     spent == 1 ? "that entry" : "those entries");
    return NULL;
}

/* Writes entries for the failing changes and the doubts, and clears the judgement so that it can be
 * made again. */
static Error *accept_failures(Diff *diff, Config *config, const Options *options, Gate *gate) {
    AUTO_VEC NewEntries entries = {0};
    AUTO(map_free) Map ids = {0};
    FOR_EACH (change, diff->changes) {
        if (change_fails(change, gate->threshold) && map_add(&ids, change_id(change)))
            VEC_PUSH(&entries, (NewEntry){change_id(change), word_entry_label(change)});
        change->accepted = NULL;
    }
    FOR_EACH (doubt, gate->doubts)
        if (!doubt->accepted)
            VEC_PUSH(&entries, (NewEntry){doubt->id, word_doubt_label(doubt)});
    FOR_EACH (entry, config->entries)
        entry->acceptance.uses = 0;
    gate_free(gate);
    Str reason = str_trimmed(options->reason, options->reason + str_length(options->reason));
    TRY(accept_add_entries(config, &entries, reason));
    console_note("accepted %s in %s; commit it", word_count(entries.count, "change"), config->file);
    return NULL;
}

static Error *compare(const CheckSides *sides, Config *config, const Options *options,
                      Outcome *outcome) {
    AUTO(diff_free) Diff diff = {0};
    TRY(diff_in_scope(&sides->old, &sides->new, &options->scope, &diff));
    AUTO(gate_free) Gate gate = {0};
    Severity threshold = options->update ? SEVERITY_COUNT : options->fail_on;
    GateRules given = {&config->entries, threshold, options->required_evidence, today(),
                       options->update};
    gate_judge(&diff, &sides->old, &sides->new, &given, &gate);
    if (options->accept && gate_entries_needed(&gate)) {
        TRY(accept_failures(&diff, config, options, &gate));
        gate_judge(&diff, &sides->old, &sides->new, &given, &gate);
    } else if (options->accept) {
        console_note("no change fails the check, so no entry was added");
    }
    /* Between releases, the inputs' own version is seldom the one that they will get. */
    if (options->update || options->load.version)
        gate_weigh_version(&gate, diff.old.version, sides->new.release.version);
    gate.configuration = config->file ? config->file : str_intern(CONFIG_NAME);
    DiffView view = {.diff = &diff,
                     .old = &sides->old,
                     .new = &sides->new,
                     .gate = &gate,
                     .threshold = threshold,
                     .old_label = label_inputs(LIST_OF(sides->baseline)),
                     .new_label = label_inputs(LIST_OF(sides->inputs)),
                     .paths = sides->paths,
                     .with_private = options->all};
    TRY(write_reports(&view, options, outcome));
    outcome->status = status_of_gate(gate.status);
    if (options->update && gate.losses.count)
        console_note("%s is unchanged, as it would lose evidence; remove it first if that is meant",
                     sides->baseline.items[0]);
    else if (options->update)
        TRY(update(sides->baseline.items[0], &sides->new, &gate));
    return NULL;
}

static Error *run(const Options *given, Outcome *outcome) {
    AUTO(config_free) Config config = {0};
    AUTO(options_free) Options options = {0};
    TRY(check_accept_options(given));
    TRY(configure(given, &config, &options));
    Str here = config.file ? path_dirname(config.file) : str_intern(".");
    StrList baseline = LIST_OF(options.baseline);
    StrList inputs = options.arguments.count    ? LIST_OF(options.arguments)
                     : options.new_inputs.count ? LIST_OF(options.new_inputs)
                                                : (StrList){&here, 1};
    if (options.update)
        TRY(baseline_check_writable(baseline));
    bool is_first = options.update && !file_exists(baseline.items[0]);
    AUTO(sides_free) CheckSides sides = {0};
    TRY(sides_load(here, is_first ? (StrList){0} : baseline, inputs, &options.load, &sides));
    if (config.file)
        map_put(&sides.paths, config.file, locate_in_checkout(config.file));
    FOR_EACH (file, options.suppressions)
        map_put(&sides.paths, *file, locate_in_checkout(*file));
    return is_first ? update(baseline.items[0], &sides.new, NULL)
                    : compare(&sides, &config, &options, outcome);
}

const Command command_check = {
    .name = "check",
    .usage = "[--baseline INPUT] [INPUT...]",
    .summary = "whether a build or work tree breaks its baseline's users",
    .description =
        "Compares the inputs with a baseline: a committed snapshot, git:.@REF, or a published or\n"
        "stored release. What is not given comes from " CONFIG_NAME "; see 'sigtrail init'.\n"
        "Exits 1 on a break that is not accepted, and 3 if it lost evidence that the baseline "
        "had\nor a part that differs could not be read.\n\n"
        "Examples:\n"
        "  sigtrail check\n"
        "  sigtrail check --accept --reason 'Nobody calls it'\n"
        "  sigtrail check --update --version 2.0.0\n"
        "  sigtrail check --baseline git:.@latest include\n"
        "  sigtrail check --baseline pypi:foo==latest dist/foo-2.0-py3-none-any.whl\n"
        "  sigtrail check --format github --report sarif=sigtrail.sarif\n",
    .option_groups = OPTIONS_BASELINE | OPTIONS_CHECKING | OPTIONS_READING | OPTIONS_VERDICT |
                     OPTIONS_PACKAGE | OPTIONS_VERSION,
    .formats = ALL_FORMATS,
    .takes_files = true,
    .most_arguments = SIZE_MAX,
    .run = run,
};
