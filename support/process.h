/* Runs another program, without a shell, and captures what it prints. */
#pragma once

#include "support/error.h"
#include "support/text.h"

/* The status of a program that could not be started, as in a shell. */
enum { PROCESS_NOT_FOUND = 127 };

typedef struct Process {
    StrVec arguments;   /* the first is looked up in PATH */
    StrVec environment; /* "NAME=value" on top of ours, or "NAME" to unset it */
    Str input;          /* the file that is its standard input; NULL for none */
    Str folder;         /* where it runs; NULL for here */
    size_t most_output; /* past this, the program is ended; 0: no bound */
    /* Called a few times a second while the program is silent; may be NULL. */
    void (*on_wait)(const void *context);
    /* Called once a fatal signal has ended the program, before it ends us; may be NULL. */
    void (*on_interrupt)(const void *context);
    const void *context;

    int status; /* the exit status, or 128 plus the signal that ended it */
    Text output, errors;
} Process;

/* Appends arguments: `PROCESS_ADD(&process, "download", name)`. */
#define PROCESS_ADD(process, ...) process_add(process, (const char *const[]){__VA_ARGS__, NULL})
void process_add(Process *process, const char *const *arguments);

/*
 * Waits for the program. Its failure is a status, not an error. SIGINT, SIGTERM and SIGHUP first
 * end the program and all that it started.
 */
MUST_CHECK Error *process_run(Process *process);

void process_free(Process *process);
