#include "cli/options.h"

#include "support/limits.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

typedef struct Option Option;

struct Option {
    const char *name; /* "--format" or "-o" */
    const char *alias;
    const char *value; /* the value's name in the help; NULL for a switch */
    OptionGroup group;
    Error *(*store)(const Option *option, const char *value, void *field);
    size_t field;
    const char *help; /* NULL: the command's formats */
};

static Error *store_switch(const Option *option, const char *value, void *field) {
    (void)option, (void)value;
    *(bool *)field = true;
    return NULL;
}

static Error *store_text(const Option *option, const char *value, void *field) {
    if (!*value)
        return error_new("%s needs a value", option->name);
    *(Str *)field = str_intern(value);
    return NULL;
}

static Error *store_item(const Option *option, const char *value, void *field) {
    Str item = NULL;
    TRY(store_text(option, value, &item));
    VEC_PUSH((StrVec *)field, item);
    return NULL;
}

static Error *store_count(const Option *option, const char *value, void *field) {
    char *end;
    unsigned long count = strtoul(value, &end, 10);
    if (!is_digit(*value) || *end || count < 1 || count > 1000000)
        return error_new("%s takes a number from 1 to 1000000, not '%s'", option->name, value);
    *(unsigned *)field = (unsigned)count;
    return NULL;
}

/* Stores the position of `value` among the option's "a|b|c". */
static Error *store_choice(const Option *option, const char *value, void *field) {
    unsigned index = 0;
    for (const char *choice = option->value; *choice; index++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(value) && starts_with(choice, value)) {
            *(unsigned *)field = index;
            return NULL;
        }
        choice += length + (choice[length] == '|');
    }
    return error_new("%s takes %s, not '%s'", option->name, option->value, value);
}

static Error *store_threshold(const Option *option, const char *value, void *field) {
    static const Severity thresholds[] = {SEVERITY_ABI_BREAK, SEVERITY_API_BREAK, SEVERITY_RISK,
                                          SEVERITY_COUNT};
    unsigned index = 0;
    TRY(store_choice(option, value, &index));
    *(Severity *)field = thresholds[index];
    return NULL;
}

static Error *store_format(const Option *option, const char *value, void *field) {
    int format = name_index(format_names, FORMAT_COUNT, value);
    if (format < 0)
        return error_new("%s takes %s, not '%s'", option->name, format_list(ALL_FORMATS), value);
    *(Format *)field = (Format)format;
    return NULL;
}

static Error *store_report(const Option *option, const char *value, void *field) {
    const char *equals = strchr(value, '=');
    if (!equals || !equals[1])
        return error_new("%s takes FORMAT=FILE, such as html=report.html", option->name);
    ReportFile report = {.file = str_intern(equals + 1)};
    TRY(store_format(option, str_intern_n(value, (size_t)(equals - value)), &report.format));
    VEC_PUSH((ReportFiles *)field, report);
    return NULL;
}

static Error *store_evidence(const Option *option, const char *value, void *field) {
    unsigned evidence = 0;
    do {
        Str word = str_intern_n(value, strcspn(value, ","));
        int bit = name_index(evidence_names, EVIDENCE_COUNT, word);
        if (bit < 0)
            return error_new("%s takes a list of symbols, dwarf, headers and python, not '%s'",
                             option->name, word);
        evidence |= 1U << bit;
        value += str_length(word);
    } while (*value++);
    *(unsigned *)field |= evidence;
    return NULL;
}

/* A kind, a glob, or the start or end of kinds: "typedef", "renamed". */
static bool names_kind(Str word, const char *kind) {
    return fnmatch(word, kind, 0) == 0 || starts_with(kind, str_format("%s-", word)) ||
           ends_with(kind, str_format("-%s", word));
}

static Error *store_kinds(const Option *option, const char *value, void *field) {
    KindSet *kinds = field;
    do {
        Str word = str_intern_n(value, strcspn(value, ","));
        bool is_known = false;
        for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
            if (rule_index(word) < 0 ? names_kind(word, rules[kind].kind)
                                     : str_equal(word, rules[kind].kind))
                kinds->any = kinds->has[kind] = is_known = true;
        if (!is_known)
            return error_new(
                "%s takes kinds of change, such as typedef-removed or renamed, not '%s'",
                option->name, word);
        value += str_length(word);
    } while (*value++);
    return NULL;
}

static Error *store_severities(const Option *option, const char *value, void *field) {
    do {
        Str word = str_intern_n(value, strcspn(value, ","));
        Str name = word_in(word, "abi api") ? str_format("%s-break", word) : word;
        int severity = name_index(severity_names, SEVERITY_COUNT, name);
        if (severity <= SEVERITY_NONE)
            return error_new(
                "%s takes a list of abi-break, api-break, risk and compatible, not '%s'",
                option->name, word);
        *(unsigned *)field |= 1U << severity;
        value += str_length(word);
    } while (*value++);
    return NULL;
}

static Error *store_shard(const Option *option, const char *value, void *field) {
    const char *slash = strchr(value, '/');
    Shard *shard = field;
    if (!slash ||
        store_count(option, str_intern_n(value, (size_t)(slash - value)), &shard->index) ||
        store_count(option, slash + 1, &shard->count) || shard->index > shard->count)
        return error_new("%s takes K/N with K from 1 to N, not '%s'", option->name, value);
    return NULL;
}

/* Takes "aarch64" as well as conda's "linux-aarch64" and pip's "manylinux2014_aarch64". */
static Error *store_platform(const Option *option, const char *value, void *field) {
    static const char *const spellings[][2] = {{"x86_64", "x86_64"},   {"amd64", "x86_64"},
                                               {"linux-64", "x86_64"}, {"aarch64", "aarch64"},
                                               {"arm64", "aarch64"},   {"ppc64le", "ppc64le"},
                                               {"s390x", "s390x"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strstr(value, "linux") ? ends_with(value, spellings[i][0])
                                   : str_equal(value, spellings[i][0]))
            return store_text(option, spellings[i][1], field);
    return error_new("%s takes Linux on x86_64, aarch64, ppc64le or s390x, not '%s'", option->name,
                     value);
}

static Error *store_python(const Option *option, const char *value, void *field) {
    if (!is_digit(value[0]) || value[1] != '.' || !value[2] ||
        value[2 + strspn(value + 2, "0123456789")])
        return error_new("%s takes a version such as 3.11, not '%s'", option->name, value);
    *(Str *)field = str_format("%c%s", value[0], value + 2);
    return NULL;
}

static Error *store_limits(const Option *option, const char *value, void *field) {
    (void)option, (void)field;
    return limits_adjust(value);
}

#define FIELD(name) offsetof(Options, name)
#define ANALYSIS(name) FIELD(load.analysis.name)

static const Option table[] = {
    {"--old", NULL, "INPUT", OPTIONS_SIDES, store_item, FIELD(old_inputs),
     "a part of the old release (repeatable)"},
    {"--new", NULL, "INPUT", OPTIONS_SIDES, store_item, FIELD(new_inputs),
     "a part of the new release (repeatable)"},
    {"--used-by", NULL, "PATH", OPTIONS_SIDES, store_item, FIELD(consumers),
     "only the changes that touch this code (repeatable)"},
    {"--baseline", NULL, "INPUT", OPTIONS_BASELINE, store_item, FIELD(baseline),
     "what to compare with (repeatable)"},
    {"--input", NULL, "INPUT", OPTIONS_CHECKING, store_item, FIELD(new_inputs),
     "what to check, unless arguments say (repeatable)"},
    {"--config", NULL, "FILE", OPTIONS_CHECKING, store_text, FIELD(config),
     "instead of the nearest .sigtrail.yml"},
    {"--update", NULL, NULL, OPTIONS_CHECKING, store_switch, FIELD(update),
     "write the inputs to the baseline's snapshot"},
    {"--suppressions", NULL, "FILE", OPTIONS_CHECKING, store_item, FIELD(suppressions),
     "a libabigail suppression file (repeatable)"},
    {"--module", NULL, "NAME", OPTIONS_VERDICT, store_item, FIELD(modules),
     "only these Python modules are public (repeatable)"},
    {"--report", NULL, "FORMAT=FILE", OPTIONS_VERDICT, store_report, FIELD(reports),
     "also write this format to a file (repeatable)"},
    {"--against", NULL, "PACKAGE@VERSION", OPTIONS_AGAINST, store_text, FIELD(against),
     "exit 1 if this version has a blocker"},
    {"--fail-on", NULL, "abi|api|risk|never", OPTIONS_VERDICT, store_threshold, FIELD(fail_on),
     "the mildest severity that exits 1 (default: api)"},
    {"--require", NULL, "LIST", OPTIONS_VERDICT, store_evidence, FIELD(required_evidence),
     "exit 3 unless both sides have this evidence"},
    {"--package", NULL, "NAME", OPTIONS_PACKAGE, store_text, FIELD(load.package), "the package"},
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
     "neither use nor keep results for large header sets"},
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

/* Whether `argument` is this option; `*attached` is its value in "--name=value" or "-Ivalue". */
static bool spells(const char *argument, const char *name, const char **attached) {
    if (!name || !starts_with(argument, name))
        return false;
    const char *rest = argument + strlen(name);
    bool is_long = name[1] == '-';
    *attached = *rest ? rest + is_long : NULL;
    return !*rest || !is_long || *rest == '=';
}

/* Commands may give one name different meanings, so an option of `groups` is preferred. */
static const Option *find_option(const char *argument, unsigned groups, const char **attached) {
    const Option *found = NULL;
    for (const Option *option = table; option < table + COUNT_OF(table); option++)
        if ((!found || (option->group & groups)) &&
            (spells(argument, option->name, attached) || spells(argument, option->alias, attached)))
            found = option;
    return found;
}

/* Paths are made absolute, since a later run may start in another folder. */
static void keep_if_lasting(const Option *option, const char *value, StrVec *lasting) {
    if (!(option->group & (OPTIONS_READING | OPTIONS_CHOOSING)) &&
        option->field != FIELD(load.variant))
        return;
    AUTO_FREE char *path =
        value && word_in(option->name, "-I -p --debug-dir") ? realpath(value, NULL) : NULL;
    VEC_PUSH(lasting, str_intern(option->name));
    if (value)
        VEC_PUSH(lasting, str_intern(path ? path : value));
}

/* Parses the option at `*index`, and steps over its value. */
static Error *parse_option(StrList arguments, size_t *index, unsigned groups, Options *options) {
    const char *value = NULL;
    const Option *option = find_option(arguments.items[*index], groups, &value);
    if (!option)
        return error_new("unknown option '%s'", arguments.items[*index]);
    if (!(option->group & groups))
        return error_new("%s does not apply to this command", option->name);
    if (value && !option->value)
        return error_new("%s takes no value", option->name);
    const char *next = *index + 1 < arguments.count ? arguments.items[*index + 1] : NULL;
    if (!value && option->field == FIELD(color) && !(next && word_in(next, "auto always never")))
        value = "always";
    if (!value && option->value) {
        if (!next)
            return error_new("%s needs a value: %s", option->name, option->value);
        value = next;
        ++*index;
    }
    VEC_PUSH(&options->named, str_intern(option->name));
    keep_if_lasting(option, value, &options->lasting);
    return option->store(option, value, (char *)options + option->field);
}

Error *options_parse(StrList arguments, unsigned groups, Options *options) {
    options->fail_on = SEVERITY_API_BREAK;
    options->command_line = arguments;
    bool options_ended = false;
    for (size_t i = 0; i < arguments.count; i++) {
        Str argument = arguments.items[i];
        if (options_ended || argument[0] != '-' || !argument[1])
            VEC_PUSH(&options->arguments, argument);
        else if (str_equal(argument, "--"))
            options_ended = true;
        else
            TRY(parse_option(arguments, &i, groups | OPTIONS_COMMON, options));
    }
    if (!options->load.analysis.evidence)
        options->load.analysis.evidence = EVIDENCE_ALL;
    return NULL;
}

void options_describe(unsigned groups, unsigned formats, Text *out) {
    for (const Option *option = table; option < table + COUNT_OF(table); option++) {
        if (!(option->group & (groups | OPTIONS_COMMON)))
            continue;
        Str usage =
            str_format("%s%s%s %s", option->alias ? option->alias : "", option->alias ? ", " : "",
                       option->name, option->value ? option->value : "");
        text_printf(out, "  %-29s %s\n", usage, option->help ? option->help : format_list(formats));
    }
}

void options_free(Options *options) {
    VEC_FREE(&options->arguments);
    VEC_FREE(&options->named);
    VEC_FREE(&options->baseline);
    VEC_FREE(&options->modules);
    VEC_FREE(&options->suppressions);
    VEC_FREE(&options->reports);
    VEC_FREE(&options->lasting);
    VEC_FREE(&options->old_inputs);
    VEC_FREE(&options->consumers);
    VEC_FREE(&options->new_inputs);
    VEC_FREE(&options->load.analysis.debug_folders);
    VEC_FREE(&options->load.analysis.paths);
    VEC_FREE(&options->load.analysis.headers.include_folders);
    VEC_FREE(&options->load.analysis.headers.definitions);
    VEC_FREE(&options->load.analysis.headers.public_headers);
}
