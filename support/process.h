/* Runs another program, without a shell, and captures what it prints. */
#pragma once

#include "support/error.h"
#include "support/text.h"

/* The status of a program that could not be started, as in a shell. */
enum { PROCESS_NOT_FOUND = 127 };

typedef struct Process {
    StrVec arguments;   /* the first is looked up in PATH */
    StrVec environment; /* "NAME=value" added to our environment, or "NAME" to unset it */
    Str input;          /* file for standard input; NULL for /dev/null */
    Str folder;         /* working directory; NULL to inherit ours */
    size_t most_output; /* bytes of stdout after which the program is killed; 0: no limit */
    /* Called a few times a second while the program is silent; may be NULL. */
    void (*on_wait)(const void *context);
    /* Called on a fatal signal, after stopping the program and before we die; may be NULL. */
    void (*on_interrupt)(const void *context);
    const void *context;

    int status; /* the exit status, or 128 plus the signal that ended it */
    Text output, errors;
} Process;

/* Appends arguments: `PROCESS_ADD(&process, "download", name)`. */
#define PROCESS_ADD(process, ...) process_add(process, (const char *const[]){__VA_ARGS__, NULL})
void process_add(Process *process, const char *const *arguments);

/* Runs the program and waits for it. A failing program sets `status` and is not an Error. On
 * SIGINT, SIGTERM or SIGHUP, the program and its descendants are stopped before we die. */
MUST_CHECK Error *process_run(Process *process);

void process_free(Process *process);
