/* The Command type. Each command is defined in the file of its name, and listed in command.c. */
#pragma once

#include "cli/options.h"
#include "report/terminal.h"
#include "results/gate.h"

#define PROGRAM_SUMMARY "finds and remembers what changes between releases of a library"
#define PROGRAM_USAGE "sigtrail COMMAND [ARGUMENT...] [OPTION...]"

typedef enum ExitStatus {
    STATUS_OK = 0,
    STATUS_BREAK = 1,
    STATUS_NO_MATCH = 1,
    STATUS_DAMAGED = 1,
    STATUS_ERROR = 2,
    STATUS_UNSURE = 3,
} ExitStatus;

static inline ExitStatus status_of_gate(GateStatus status) {
    return status == GATE_FAILED ? STATUS_BREAK : status == GATE_UNSURE ? STATUS_UNSURE : STATUS_OK;
}

/* What a command gives back: main writes `text` to -o or standard output. */
typedef struct Outcome {
    Text text;
    Terminal terminal; /* writes to `text` */
    ExitStatus status;
} Outcome;

typedef struct Command {
    const char *name;
    const char *usage;       /* the arguments after the name */
    const char *summary;     /* one line, for the list of commands */
    const char *description; /* paragraphs, then indented examples */
    unsigned option_groups;  /* in addition to OPTIONS_COMMON */
    unsigned formats;        /* in addition to BASIC_FORMATS */
    bool has_no_json;
    bool writes_folder; /* -o names a folder, so the outcome's text goes to standard output */
    bool takes_files;   /* for completion: its arguments may be paths */
    void (*list_choices)(StrVec *choices); /* for completion of its first argument; may be NULL */
    size_t least_arguments, most_arguments;
    Error *(*run)(const Options *options, Outcome *outcome);
} Command;

extern const Command command_diff, command_check, command_init, command_dump, command_add,
    command_track, command_when, command_show, command_search, command_explain, command_list,
    command_remove, command_compat, command_doctor, command_site, command_db, command_rules,
    command_manual, command_completions;

typedef struct CommandList {
    const Command *const *items;
    size_t count;
} CommandList;

extern const CommandList all_commands;

/* For an unknown name, the error suggests a similar command. */
MUST_CHECK Error *command_find(const char *name, const Command **found);
/* The FORMAT_BIT set of all formats that the command can write. */
unsigned formats_of(const Command *command);

/* "sigtrail when NAME" */
Str usage_of(const Command *command);
