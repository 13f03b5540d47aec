#include "cli/command.h"

#include "support/similarity.h"

static const Command *const commands[] = {
    &command_diff,    &command_check,  &command_init,   &command_dump,        &command_add,
    &command_track,   &command_when,   &command_show,   &command_search,      &command_compat,
    &command_explain, &command_doctor, &command_list,   &command_remove,      &command_site,
    &command_db,      &command_rules,  &command_manual, &command_completions,
};

const CommandList all_commands = {commands, COUNT_OF(commands)};

Error *command_find(const char *name, const Command **found) {
    const Command *similar = NULL;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        *found = commands[i];
        if (str_equal(commands[i]->name, name))
            return NULL;
        if (!similar && edit_distance(commands[i]->name, name, 1) <= 1)
            similar = commands[i];
    }
    if (similar)
        return error_new("unknown command '%s'; did you mean '%s'?", name, similar->name);
    return error_new("unknown command '%s'; see 'sigtrail --help'", name);
}

unsigned formats_of(const Command *command) {
    return command->formats | (command->has_no_json ? FORMAT_BIT(TEXT) : BASIC_FORMATS);
}

Str usage_of(const Command *command) {
    return str_format("sigtrail %s%s%s", command->name, *command->usage ? " " : "", command->usage);
}
