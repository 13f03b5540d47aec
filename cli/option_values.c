#include "cli/option_values.h"

#include "signatures/diff/idioms.h"
#include "support/limits.h"
#include "support/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

Error *store_switch(const Option *option, const char *value, void *field) {
    (void)option, (void)value;
    *(bool *)field = true;
    return NULL;
}

Error *store_text(const Option *option, const char *value, void *field) {
    if (!*value)
        return error_new("%s needs a value", option->name);
    *(Str *)field = str_intern(value);
    return NULL;
}

Error *store_item(const Option *option, const char *value, void *field) {
    Str item = NULL;
    TRY(store_text(option, value, &item));
    VEC_PUSH((StrVec *)field, item);
    return NULL;
}

Error *store_count(const Option *option, const char *value, void *field) {
    char *end;
    unsigned long count = strtoul(value, &end, 10);
    if (!is_digit(*value) || *end || count < 1 || count > 1000000)
        return error_new("%s takes a number from 1 to 1000000, not '%s'", option->name, value);
    *(unsigned *)field = (unsigned)count;
    return NULL;
}

/* Stores the position of `value` among the option's "a|b|c". */
Error *store_choice(const Option *option, const char *value, void *field) {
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

Error *store_threshold(const Option *option, const char *value, void *field) {
    static const Severity thresholds[] = {SEVERITY_ABI_BREAK, SEVERITY_API_BREAK, SEVERITY_RISK,
                                          SEVERITY_COUNT};
    unsigned index = 0;
    TRY(store_choice(option, value, &index));
    *(Severity *)field = thresholds[index];
    return NULL;
}

Error *store_format(const Option *option, const char *value, void *field) {
    int format = name_index(format_names, FORMAT_COUNT, value);
    if (format < 0)
        return error_new("%s takes %s, not '%s'", option->name, format_list(ALL_FORMATS), value);
    *(Format *)field = (Format)format;
    return NULL;
}

Error *store_stage(const Option *option, const char *value, void *field) {
    for (Stage stage = STAGE_IMPORT; stage < STAGE_COUNT; stage++) {
        *(Stage *)field = stage;
        if (str_equal(value, stage_name(stage)))
            return NULL;
    }
    return error_new("%s takes import, call or optional, not '%s'", option->name, value);
}

Error *store_gpu(const Option *option, const char *value, void *field) {
    const char *number = value + (starts_with(value, "sm_") ? strlen("sm_") : 0);
    char *end = NULL;
    unsigned long capability = strtoul(number, &end, 10);
    if (number == value && *end == '.' && is_digit(end[1]) && capability < 100) {
        capability = 10 * capability + (unsigned long)(end[1] - '0');
        end += 2;
    }
    if (!is_digit(*number) || capability < 10 || capability > 999 || (*end && !word_in(end, "a f")))
        return error_new("%s takes a GPU such as sm_90 or 9.0, not '%s'", option->name, value);
    *(Str *)field = str_format("sm_%lu", capability);
    return NULL;
}

Error *store_report(const Option *option, const char *value, void *field) {
    const char *equals = strchr(value, '=');
    if (!equals || !equals[1])
        return error_new("%s takes FORMAT=FILE, such as html=report.html", option->name);
    ReportFile report = {.file = str_intern(equals + 1)};
    TRY(store_format(option, str_intern_n(value, (size_t)(equals - value)), &report.format));
    VEC_PUSH((ReportFiles *)field, report);
    return NULL;
}

Error *store_evidence(const Option *option, const char *value, void *field) {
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

/* Whether `word` is a glob for the kind, or its first or last words: "typedef", "renamed". */
static bool names_kind(Str word, const char *kind) {
    return fnmatch(word, kind, 0) == 0 || starts_with(kind, str_format("%s-", word)) ||
           ends_with(kind, str_format("-%s", word));
}

Error *store_kinds(const Option *option, const char *value, void *field) {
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

Error *store_severities(const Option *option, const char *value, void *field) {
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

static void list_idioms(StrVec *names) {
    VEC_PUSH(names, str_intern("all"));
    for (unsigned bit = 0; bit < CIRCUMSTANCE_COUNT; bit++)
        if (IDIOMS >> bit & 1)
            VEC_PUSH(names, str_intern(circumstances[bit].name));
}

static Error *refuse_idiom(const Option *option, Str word) {
    AUTO_VEC StrVec names = {0};
    AUTO(text_free) Text list = {0};
    list_idioms(&names);
    FOR_EACH (name, names)
        text_printf(&list, "%s%s", list.length ? ", " : "", *name);
    return error_new("%s takes a list of idioms (%s), not '%s'", option->name, text_string(&list),
                     word);
}

Error *store_idioms(const Option *option, const char *value, void *field) {
    do {
        Str word = str_before(value, ",");
        int bit = circumstance_index(word);
        Circumstances named = str_equal(word, "all") ? IDIOMS
                              : bit < 0              ? 0
                                                     : IDIOMS & (Circumstances)1 << bit;
        if (!named)
            return refuse_idiom(option, word);
        *(Circumstances *)field |= named;
        value += str_length(word);
    } while (*value++);
    return NULL;
}

Error *store_shard(const Option *option, const char *value, void *field) {
    const char *slash = strchr(value, '/');
    Shard *shard = field;
    if (!slash ||
        store_count(option, str_intern_n(value, (size_t)(slash - value)), &shard->index) ||
        store_count(option, slash + 1, &shard->count) || shard->index > shard->count)
        return error_new("%s takes K/N with K from 1 to N, not '%s'", option->name, value);
    return NULL;
}

/* Takes "aarch64" as well as conda's "linux-aarch64" and pip's "manylinux2014_aarch64". */
Error *store_platform(const Option *option, const char *value, void *field) {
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

Error *store_python(const Option *option, const char *value, void *field) {
    if (!is_digit(value[0]) || value[1] != '.' || !value[2] ||
        value[2 + strspn(value + 2, "0123456789")])
        return error_new("%s takes a version such as 3.11, not '%s'", option->name, value);
    *(Str *)field = str_format("%c%s", value[0], value + 2);
    return NULL;
}

Error *store_limits(const Option *option, const char *value, void *field) {
    (void)option, (void)field;
    return limits_adjust(value);
}

void choices_split(const char *alternatives, StrVec *choices) {
    do {
        VEC_PUSH(choices, str_intern_n(alternatives, strcspn(alternatives, "|")));
        alternatives += str_length(VEC_LAST(*choices));
    } while (*alternatives++);
}

void option_choices(const Option *option, unsigned formats, StrVec *choices) {
    StoreValue *store = option->store;
    if (strchr(option->value, '|'))
        choices_split(option->value, choices);
    if (store == store_platform)
        choices_split("x86_64|aarch64|ppc64le|s390x", choices);
    for (Format format = 0; format < FORMAT_COUNT; format++)
        if ((store == store_format || store == store_report) && (formats & (1U << format)))
            VEC_PUSH(choices,
                     str_format("%s%s", format_names[format], store == store_report ? "=" : ""));
    for (size_t i = 0; store == store_evidence && i < EVIDENCE_COUNT; i++)
        VEC_PUSH(choices, str_intern(evidence_names[i]));
    for (size_t i = SEVERITY_NONE + 1; store == store_severities && i < SEVERITY_COUNT; i++)
        VEC_PUSH(choices, str_intern(severity_names[i]));
    for (size_t i = 0; store == store_kinds && i < CHANGE_KIND_COUNT; i++)
        VEC_PUSH(choices, str_intern(rules[i].kind));
    if (store == store_idioms)
        list_idioms(choices);
    for (Limit limit = 0; store == store_limits && limit < LIMIT_COUNT; limit++)
        VEC_PUSH(choices, str_format("%s=", limit_name(limit)));
}

bool option_takes_list(const Option *option) {
    return str_equal(option->value, "LIST") || option->store == store_limits;
}
