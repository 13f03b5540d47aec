#include "cli/option_table.h"

#include "cli/option_values.h"

#include <string.h>

#define ANALYSIS(name) FIELD(load.analysis.name)

static const Option table[] = {
    {"--old", NULL, "INPUT", OPTIONS_SIDES, store_item, FIELD(old_inputs),
     "a part of the old release (repeatable)"},
    {"--new", NULL, "INPUT", OPTIONS_SIDES, store_item, FIELD(new_inputs),
     "a part of the new release (repeatable)"},
    {"--used-by", NULL, "PATH", OPTIONS_SIDES, store_item, FIELD(consumers),
     "only what breaks or shifts this code (repeatable)"},
    {"--stage", NULL, "import|call|optional", OPTIONS_SIDES, store_stage, FIELD(last_stage),
     "count only uses up to this stage (default: optional)"},
    {"--exclude", NULL, "PATH", OPTIONS_SIDES, store_item, FIELD(excluded),
     "leave these out of --used-by; may be a glob (repeatable)"},
    {"--strict", NULL, NULL, OPTIONS_SIDES, store_switch, FIELD(strict),
     "exit 3 if a part that differs could not be read"},
    {"--baseline", NULL, "INPUT", OPTIONS_BASELINE, store_item, FIELD(baseline),
     "what to compare with (repeatable)"},
    {"--input", NULL, "INPUT", OPTIONS_CHECKING, store_item, FIELD(new_inputs),
     "what to check, unless arguments say (repeatable)"},
    {"--config", NULL, "FILE", OPTIONS_CHECKING, store_text, FIELD(config),
     "instead of the nearest .sigtrail.yml"},
    {"--update", NULL, NULL, OPTIONS_CHECKING, store_switch, FIELD(update),
     "write the inputs to the baseline's snapshot"},
    {"--accept", NULL, NULL, OPTIONS_CHECKING, store_switch, FIELD(accept),
     "add entries for the failing changes to .sigtrail.yml"},
    {"--reason", NULL, "TEXT", OPTIONS_CHECKING, store_text, FIELD(reason),
     "why --accept's changes are intended"},
    {"--suppressions", NULL, "FILE", OPTIONS_CHECKING, store_item, FIELD(suppressions),
     "a libabigail suppression file (repeatable)"},
    {"--module", NULL, "NAME", OPTIONS_VERDICT, store_item, FIELD(scope.modules),
     "only these Python modules are public (repeatable)"},
    {"--library", NULL, "NAME", OPTIONS_VERDICT, store_item, FIELD(scope.libraries),
     "only these libraries are public (repeatable)"},
    {"--count-private", NULL, NULL, OPTIONS_VERDICT, store_switch, FIELD(scope.counts_private),
     "private changes count for the verdict too"},
    {"--report", NULL, "FORMAT=FILE", OPTIONS_VERDICT, store_report, FIELD(reports),
     "also write this format to a file (repeatable)"},
    {"--against", NULL, "RELEASE|STACK", OPTIONS_AGAINST, store_item, FIELD(against),
     "exit 1 if it has a blocker (repeatable)"},
    {"--stage", NULL, "import|call|optional", OPTIONS_AGAINST, store_stage, FIELD(last_stage),
     "count only uses up to this stage (default: optional)"},
    {"--exclude", NULL, "PATH", OPTIONS_AGAINST, store_item, FIELD(excluded),
     "leave out these files or folders; may be a glob (repeatable)"},
    {"--strict", NULL, NULL, OPTIONS_AGAINST, store_switch, FIELD(strict),
     "exit 3 if something could not be checked"},
    {"--stage", NULL, "import|call|optional", OPTIONS_DOCTOR, store_stage, FIELD(last_stage),
     "check uses up to this stage (default: import)"},
    {"--gpu", NULL, "TARGET", OPTIONS_DOCTOR, store_gpu, FIELD(gpu),
     "also find libraries with no code for it, such as sm_90"},
    {"--python", NULL, "X.Y", OPTIONS_DOCTOR, store_python, FIELD(choice.target.python),
     "the stack's Python, where it does not tell"},
    {"--constraints", NULL, "FILE", OPTIONS_DOCTOR, store_text, FIELD(constraints),
     "write the fixes there, for pip or uv"},
    {"--strict", NULL, NULL, OPTIONS_DOCTOR, store_switch, FIELD(strict),
     "exit 3 if something could not be checked"},
    {"--config", NULL, "FILE", OPTIONS_DOCTOR, store_text, FIELD(config),
     "accept entries, instead of the nearest .sigtrail.yml"},
    {"--accept", NULL, NULL, OPTIONS_DOCTOR, store_switch, FIELD(accept),
     "add entries for the problems to .sigtrail.yml"},
    {"--reason", NULL, "TEXT", OPTIONS_DOCTOR, store_text, FIELD(reason),
     "why --accept's problems can be borne"},
    {"--report", NULL, "FORMAT=FILE", OPTIONS_DOCTOR, store_report, FIELD(reports),
     "also write this format to a file (repeatable)"},
    {"--fail-on", NULL, "abi|api|risk|never", OPTIONS_VERDICT, store_threshold, FIELD(fail_on),
     "the mildest severity that exits 1 (default: api)"},
    {"--no-idioms", NULL, "LIST", OPTIONS_VERDICT, store_idioms, FIELD(scope.idioms_off),
     "these soften no verdict: sentinel,limit or all"},
    {"--require", NULL, "LIST", OPTIONS_VERDICT, store_evidence, FIELD(required_evidence),
     "exit 3 unless both sides have this evidence"},
    {"--package", NULL, "NAME", OPTIONS_PACKAGE, store_text, FIELD(load.package), "the package"},
    {"--fetch", NULL, NULL, OPTIONS_FETCHING, store_switch, FIELD(fetch),
     "download the releases that the answer needs"},
    {"--source", NULL, "SOURCE", OPTIONS_FETCHING, store_text, FIELD(source),
     "fetch from this preset, pypi:NAME or git:REPO"},
    {"--index", NULL, "URL|DIR", OPTIONS_FETCHING, store_text, FIELD(index),
     "take histories from there (default: $SIGTRAIL_INDEX)"},
    {"--version", NULL, "VERSION", OPTIONS_VERSION, store_text, FIELD(load.version), "the version"},
    {"--since", NULL, "VERSION", OPTIONS_CHOOSING, store_text, FIELD(choice.since),
     "the oldest version"},
    {"--until", NULL, "VERSION", OPTIONS_CHOOSING, store_text, FIELD(choice.until),
     "the newest version; 2.5 includes 2.5.1"},
    {"--latest-patch", NULL, NULL, OPTIONS_CHOOSING, store_switch, FIELD(choice.latest_patch),
     "only the last release of each X.Y"},
    {"--pre", NULL, NULL, OPTIONS_CHOOSING, store_switch, FIELD(choice.prereleases),
     "pre-releases too"},
    {"--commits", NULL, "RANGE", OPTIONS_CHOOSING, store_text, FIELD(choice.commits),
     "each commit that touches the API, instead of tags"},
    {"--platform", NULL, "ARCH", OPTIONS_CHOOSING, store_platform,
     FIELD(choice.target.architecture), "builds for this processor (default: this one)"},
    {"--python", NULL, "X.Y", OPTIONS_CHOOSING, store_python, FIELD(choice.target.python),
     "builds for this Python (default: any)"},
    {"--dry-run", NULL, NULL, OPTIONS_TRACKING, store_switch, FIELD(run.dry_run),
     "only list what would be fetched"},
    {"--retry", NULL, NULL, OPTIONS_TRACKING, store_switch, FIELD(run.retry),
     "fetch again the releases that failed before"},
    {"--shard", NULL, "K/N", OPTIONS_TRACKING, store_shard, FIELD(run.shard),
     "do only the Kth of N parts, for 'db merge'"},
    {"--cache-size", NULL, "MB", OPTIONS_TRACKING, store_count, FIELD(run.cache_megabytes),
     "keep this much of the downloads (default: 5000)"},
    {"--replace", NULL, NULL, OPTIONS_STORING, store_switch, FIELD(replace),
     "overwrite a stored version that differs"},
    {"--kind", NULL, "LIST", OPTIONS_FILTERS, store_kinds, FIELD(filter.kinds),
     "only these kinds of change: typedef-removed, renamed"},
    {"--severity", NULL, "LIST", OPTIONS_FILTERS, store_severities, FIELD(filter.severities),
     "only these: abi-break,api-break,risk,compatible"},
    {"--since", NULL, "VERSION", OPTIONS_FILTERS, store_text, FIELD(filter.since),
     "only changes made in this version or later"},
    {"--until", NULL, "VERSION", OPTIONS_FILTERS, store_text, FIELD(filter.until),
     "only changes made in this version or earlier"},
    {"--version", NULL, "VERSION", OPTIONS_FILTERS, store_text, FIELD(filter.version),
     "only changes made in this version; 13.0 is 13.0.x"},
    {"--evidence", NULL, "LIST", OPTIONS_READING, store_evidence, ANALYSIS(evidence),
     "read only these: symbols,dwarf,headers,python"},
    {"--path", NULL, "DIR", OPTIONS_READING, store_item, ANALYSIS(paths),
     "read only this folder of each input (repeatable)"},
    {"--debug-dir", NULL, "DIR", OPTIONS_READING, store_item, ANALYSIS(debug_folders),
     "look for detached debug files here too"},
    {"--header", NULL, "FILE", OPTIONS_READING, store_item, ANALYSIS(headers.public_headers),
     "only this header and its includes are the API"},
    {"-I", NULL, "DIR", OPTIONS_READING, store_item, ANALYSIS(headers.include_folders),
     "look for included headers here too"},
    {"-D", NULL, "NAME[=VALUE]", OPTIONS_READING, store_item, ANALYSIS(headers.definitions),
     "define a macro"},
    {"--lang", NULL, "auto|c|c++", OPTIONS_READING, store_choice, ANALYSIS(headers.language),
     "the headers' language"},
    {"--std", NULL, "STANDARD", OPTIONS_READING, store_text, ANALYSIS(headers.standard),
     "the language standard, such as c11"},
    {"-p", NULL, "FILE", OPTIONS_READING, store_text, ANALYSIS(headers.compile_commands),
     "take -I, -D and -std from compile_commands.json"},
    {"--no-cache", NULL, NULL, OPTIONS_READING, store_switch, ANALYSIS(headers.skip_cache),
     "neither use nor keep results for large header sets and Python packages"},
    {"--db", NULL, "FILE", OPTIONS_COMMON, store_text, FIELD(load.database),
     "the database (default: $SIGTRAIL_DB, else XDG)"},
    {"--variant", NULL, "NAME", OPTIONS_COMMON, store_text, FIELD(load.variant),
     "the build variant (default: the architecture)"},
    {"--all", NULL, NULL, OPTIONS_COMMON, store_switch, FIELD(all), "include private names"},
    {"--verbose", "-v", NULL, OPTIONS_COMMON, store_switch, FIELD(verbose),
     "shorten no list in text output"},
    {"--format", NULL, "FORMAT", OPTIONS_COMMON, store_format, FIELD(format), NULL},
    {"--output", "-o", "FILE", OPTIONS_COMMON, store_text, FIELD(output),
     "write here instead of standard output"},
    {"--color", NULL, "auto|always|never", OPTIONS_COMMON, store_choice, FIELD(color),
     "auto: on terminals, unless NO_COLOR is set"},
    {"--jobs", "-j", "N", OPTIONS_COMMON, store_count, ANALYSIS(jobs),
     "parallel workers (default: one a processor)"},
    {"--limit", NULL, "NAME=N", OPTIONS_COMMON, store_limits, 0,
     "change a limit on inputs, such as files=1000000"},
    {"--help", "-h", NULL, OPTIONS_COMMON, store_switch, FIELD(help), "show this help"},
};

const OptionList all_options = {table, COUNT_OF(table)};

/* Whether `argument` is this option; `*attached` is its value in "--name=value" or "-Ivalue". */
static bool spells(const char *argument, const char *name, const char **attached) {
    if (!name || !starts_with(argument, name))
        return false;
    const char *rest = argument + strlen(name);
    bool is_long = name[1] == '-';
    *attached = *rest ? rest + is_long : NULL;
    return !*rest || !is_long || *rest == '=';
}

const Option *option_find(const char *argument, unsigned groups, const char **attached) {
    const Option *found = NULL;
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if ((!found || (option->group & groups)) &&
            (spells(argument, option->name, attached) || spells(argument, option->alias, attached)))
            found = option;
    return found;
}

bool option_takes_next(const Option *option, const char *next) {
    if (option->field == FIELD(color))
        return next && word_in(next, "auto always never");
    return option->value != NULL;
}

Str option_usage(const Option *option) {
    return str_format("%s%s%s%s%s", option->alias ? option->alias : "", option->alias ? ", " : "",
                      option->name, option->value ? " " : "", option->value ? option->value : "");
}

const char *option_help(const Option *option, unsigned formats) {
    return option->help ? option->help : format_list(formats);
}
