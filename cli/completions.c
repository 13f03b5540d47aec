#include "cli/command.h"
#include "cli/option_values.h"
#include "support/embedded.h"

#define SHELLS "bash|zsh|fish"

static Error *run(const Options *options, Outcome *outcome) {
    Str shell = options->arguments.items[0];
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (str_equal(file->name, str_format("completions/sigtrail.%s", shell))) {
            text_add(&outcome->text, file->content);
            return NULL;
        }
    return error_new("completions takes " SHELLS ", not '%s'", shell);
}

static void list_shells(StrVec *choices) {
    choices_split(SHELLS, choices);
}

const Command command_completions = {
    .name = "completions",
    .usage = SHELLS,
    .summary = "print a shell's completion script",
    .description =
        "Prints a script that completes commands, options and their values. It asks the\n"
        "program for them, so it stays right after an upgrade.\n\n"
        "Examples:\n"
        "  source <(sigtrail completions bash)\n"
        "  source <(sigtrail completions zsh)\n"
        "  sigtrail completions fish > ~/.config/fish/completions/sigtrail.fish\n",
    .has_no_json = true,
    .list_choices = list_shells,
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run,
};
