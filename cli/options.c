#include "cli/options.h"

#include "cli/option_table.h"

#include <stdlib.h>

/* Saves an option that `track` remembers. Paths become absolute, as a later run may start
 * elsewhere. */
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
    const Option *option = option_find(arguments.items[*index], groups, &value);
    if (!option)
        return error_new("unknown option '%s'", arguments.items[*index]);
    if (!(option->group & groups))
        return error_new("%s does not apply to this command", option->name);
    if (value && !option->value)
        return error_new("%s takes no value", option->name);
    const char *next = *index + 1 < arguments.count ? arguments.items[*index + 1] : NULL;
    if (!value && option->field == FIELD(color) && !option_takes_next(option, next))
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
    options->last_stage = STAGE_OPTIONAL;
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

Error *options_check_value(Str name, Str shown, Str value, unsigned groups) {
    const char *attached = NULL;
    Option option = *option_find(name, groups, &attached);
    option.name = shown;
    AUTO(options_free) Options discarded = {0};
    return option.store(&option, value, (char *)&discarded + option.field);
}

void options_free(Options *options) {
    VEC_FREE(&options->arguments);
    VEC_FREE(&options->named);
    VEC_FREE(&options->against);
    VEC_FREE(&options->excluded);
    VEC_FREE(&options->baseline);
    VEC_FREE(&options->scope.modules);
    VEC_FREE(&options->scope.libraries);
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
