#include "cli/complete.h"

#include "cli/command.h"
#include "cli/option_values.h"

#include <string.h>

/* What the words before the cursor say. */
typedef struct Line {
    const Command *command;
    size_t argument_count;
    const Option *waiting; /* the option whose value comes next, or NULL */
    bool options_ended;
    Str typed; /* the word under the cursor */
} Line;

static unsigned groups_of(const Line *line) {
    return OPTIONS_COMMON | (line->command ? line->command->option_groups : 0);
}

static unsigned formats_in(const Line *line) {
    return line->command ? formats_of(line->command) : ALL_FORMATS;
}

static void read_word(Line *line, Str word) {
    const Option *waiting = line->waiting;
    const Command *command = NULL;
    line->waiting = NULL;
    if (waiting && option_takes_next(waiting, word))
        return;
    if (str_equal(word, "--")) {
        line->options_ended = true;
    } else if (!line->options_ended && word[0] == '-' && word[1]) {
        const char *attached = NULL;
        const Option *option = option_find(word, groups_of(line), &attached);
        line->waiting = option && option->value && !attached ? option : NULL;
    } else if (line->command) {
        line->argument_count++;
    } else if (!command_find(word, &command)) {
        line->command = command;
    }
}

static void offer_word(const Line *line, const char *word, const char *description, Text *out) {
    if (word && starts_with(word, line->typed))
        text_printf(out, "%s%s%s\n", word, description ? "\t" : "", description ? description : "");
}

/* `rest` is the end of the typed word, which a choice would replace. */
static void offer_choices(const Line *line, const char *rest, const StrVec *choices, Text *out) {
    text_add(out, "words\n");
    FOR_EACH (choice, *choices)
        offer_word(line, str_format("%.*s%s", (int)(rest - line->typed), line->typed, *choice),
                   NULL, out);
}

static void offer_paths(const Line *line, const char *path, bool only_folders, Text *out) {
    text_printf(out, "%s\n%.*s\n", only_folders ? "folders" : "files", (int)(path - line->typed),
                line->typed);
}

static void offer_value(const Line *line, const Option *option, const char *value, Text *out) {
    bool is_folder =
        str_equal(option->value, "DIR") ||
        (option->field == FIELD(output) && line->command && line->command->writes_folder);
    const char *equals = strchr(value, '='), *comma = strrchr(value, ',');
    if (is_folder || word_in(option->value, "FILE INPUT PATH")) {
        offer_paths(line, value, is_folder, out);
    } else if (equals && ends_with(option->value, "=FILE")) {
        offer_paths(line, equals + 1, false, out);
    } else {
        AUTO_VEC StrVec choices = {0};
        option_choices(option, formats_in(line), &choices);
        offer_choices(line, comma && option_takes_list(option) ? comma + 1 : value, &choices, out);
    }
}

static void offer_options(const Line *line, Text *out) {
    const char *attached = NULL;
    const Option *begun = option_find(line->typed, groups_of(line), &attached);
    if (begun && begun->value && attached && (begun->group & groups_of(line))) {
        offer_value(line, begun, attached, out);
        return;
    }
    text_add(out, "words\n");
    FOR_EACH (option, all_options)
        if (option->group & groups_of(line)) {
            offer_word(line, option->name, option_help(option, formats_in(line)), out);
            offer_word(line, option->alias, option_help(option, formats_in(line)), out);
        }
    if (!line->command)
        offer_word(line, "--version", "show the version", out);
}

static void offer_commands(const Line *line, Text *out) {
    text_add(out, "words\n");
    FOR_EACH (command, all_commands)
        offer_word(line, (*command)->name, (*command)->summary, out);
}

static void offer_argument(const Line *line, Text *out) {
    const Command *command = line->command;
    AUTO_VEC StrVec choices = {0};
    if (!line->argument_count && command->list_choices)
        command->list_choices(&choices);
    if (!choices.count && command->takes_files && line->argument_count < command->most_arguments)
        offer_paths(line, line->typed, false, out);
    else
        offer_choices(line, line->typed, &choices, out);
}

void complete(StrList words, Text *out) {
    Line line = {.typed = words.count ? VEC_LAST(words) : ""};
    for (size_t i = 0; i + 1 < words.count; i++)
        read_word(&line, words.items[i]);
    if (line.waiting)
        offer_value(&line, line.waiting, line.typed, out);
    else if (line.typed[0] == '-' && !line.options_ended)
        offer_options(&line, out);
    else if (line.command)
        offer_argument(&line, out);
    else
        offer_commands(&line, out);
}
