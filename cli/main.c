#include "cli/command.h"
#include "cli/complete.h"
#include "cli/option_table.h"
#include "db/db.h"
#include "packages/credentials.h"
#include "support/console.h"
#include "support/file.h"
#include "support/limits.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static void describe_program(Text *out) {
    text_add(out, "sigtrail " PROGRAM_SUMMARY ".\n\nUsage: " PROGRAM_USAGE "\n\nCommands:\n");
    FOR_EACH (command, all_commands)
        text_printf(out, "  %-12s %s\n", (*command)->name, (*command)->summary);
    text_add(out, "\nExit status: 0 fine; 1 a break, or no match; 2 an error; 3 could not tell.\n"
                  "'sigtrail COMMAND --help' shows a command's options and examples.\n");
}

static void describe_command(const Command *command, Text *out) {
    text_printf(out, "Usage: %s\n\n%s\nOptions:\n", usage_of(command), command->description);
    FOR_EACH (option, all_options)
        if (option->group & (command->option_groups | OPTIONS_COMMON))
            text_printf(out, "  %-29s %s\n", option_usage(option),
                        option_help(option, formats_of(command)));
}

static bool wants_color(const Options *options) {
    if (options->color != COLOR_AUTO)
        return options->color == COLOR_ALWAYS;
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && *no_color) && !str_equal(getenv("TERM"), "dumb") && !options->output &&
           isatty(STDOUT_FILENO);
}

static Error *check_output(Str path) {
    return path && file_is_database(path)
               ? error_about(path, "is a database, which the output would overwrite; "
                                   "--db names the database to use")
               : NULL;
}

/* `db merge a.db -o all.db` is an easy slip, and would cost all that all.db holds. */
static Error *check_outputs(const Options *options) {
    FOR_EACH (report, options->reports)
        TRY(check_output(report->file));
    TRY(check_output(options->constraints));
    return check_output(options->output);
}

static Error *run_command(const Command *command, StrList arguments, Options *options,
                          Outcome *outcome) {
    const char *limits = getenv("SIGTRAIL_LIMITS");
    if (limits && *limits)
        TRY(error_in("SIGTRAIL_LIMITS", limits_adjust(limits)));
    Error *error = options_parse(arguments, command->option_groups, options);
    if (error)
        return error_new("%s; see 'sigtrail %s --help'", error->message, command->name);
    if (options->help) {
        describe_command(command, &outcome->text);
        return NULL;
    }
    unsigned formats = formats_of(command);
    if (!(formats & (1U << options->format)))
        return error_new("%s has no %s format: --format takes %s", command->name,
                         format_names[options->format], format_list(formats));
    size_t count = options->arguments.count;
    if (count < command->least_arguments || count > command->most_arguments)
        return error_new("usage: %s", usage_of(command));
    TRY(check_outputs(options));
    outcome->terminal = (Terminal){
        .out = &outcome->text, .color = wants_color(options), .verbose = options->verbose};
    TRY(command->run(options, outcome));
    if (command->writes_folder)
        options->output = NULL;
    return NULL;
}

/* Takes the command's name out of the arguments. Common options may stand before it. */
static Error *take_command(StrVec *arguments, const Command **command) {
    size_t at = 0;
    while (at + 1 < arguments->count && arguments->items[at][0] == '-') {
        const char *attached = NULL;
        const Option *option = option_find(arguments->items[at++], OPTIONS_COMMON, &attached);
        if (option && !attached && option_takes_next(option, arguments->items[at]))
            at += at + 1 < arguments->count;
    }
    TRY(command_find(arguments->items[at], command));
    for (arguments->count--; at < arguments->count; at++)
        arguments->items[at] = arguments->items[at + 1];
    return NULL;
}

static Error *dispatch(StrVec *arguments, Options *options, Outcome *outcome) {
    if (!arguments->count ||
        (arguments->count == 1 && word_in(arguments->items[0], "help --help -h"))) {
        describe_program(&outcome->text);
        outcome->status = arguments->count ? STATUS_OK : STATUS_ERROR;
        return NULL;
    }
    Str first = arguments->items[0];
    if (str_equal(first, "--version") && arguments->count == 1) {
        text_add(&outcome->text, "sigtrail " SIGTRAIL_VERSION "\n");
        return NULL;
    }
    if (str_equal(first, "__complete")) {
        complete((StrList){arguments->items + 1, arguments->count - 1}, &outcome->text);
        return NULL;
    }
    if (str_equal(first, "help"))
        arguments->items[0] = str_intern("--help");
    const Command *command = NULL;
    TRY(take_command(arguments, &command));
    return run_command(command, (StrList){arguments->items, arguments->count}, options, outcome);
}

static Error *deliver(const Options *options, const Outcome *outcome) {
    console_progress_clear();
    bool command_ran = outcome->terminal.out != NULL;
    if (outcome->status == STATUS_ERROR && !command_ran)
        return file_write_descriptor(STDERR_FILENO, "standard error", &outcome->text);
    if (options->output && !options->help && !str_equal(options->output, "-"))
        return file_write(options->output, &outcome->text);
    return file_write_descriptor(STDOUT_FILENO, "standard output", &outcome->text);
}

int main(int argc, char **argv) {
    (void)signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like a full disk */
    AUTO_VEC StrVec arguments = {0};
    for (int i = 1; i < argc; i++)
        VEC_PUSH(&arguments, str_intern(argv[i]));
    AUTO(options_free) Options options = {0};
    Outcome outcome = {0};
    Error *error = dispatch(&arguments, &options, &outcome);
    if (!error)
        error = deliver(&options, &outcome);
    text_free(&outcome.text);
    if (error)
        console_note("error: %s", credentials_drop(error->message));
    return (int)(error ? STATUS_ERROR : outcome.status);
}
