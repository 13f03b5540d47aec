/*
 * Runs jobs in forked processes with time and memory limits. A crash or a hang costs one job,
 * and libraries that are not thread-safe run in parallel.
 */
#pragma once

#include "support/error.h"
#include "support/text.h"

#include <sys/types.h>

typedef struct Job {
    Str label; /* shown as progress */
    /* Runs in the child, which sees the parent's memory as it was at the job's start. */
    Error *(*run)(const void *context, Text *output);
    const void *context;
    void (*done)(struct Job *job); /* may be NULL; runs in the parent, while other jobs go on */
    bool makes_files; /* it is ended by SIGTERM, so that it can remove its temporary files */
    bool is_lost;     /* set if the child died, and `failure` is not the job's own */
    Text output;      /* filled by workers_run; the caller frees it */
    Error *failure;   /* what `run` returned, or how the child died */
} Job;

unsigned processor_count(void);

/* Starts the jobs in order, at most `parallel` at once, and waits for all of them. */
void workers_run(Job *jobs, size_t count, unsigned parallel);

typedef struct Worker {
    Job *job;
    pid_t pid;
    int pipe;
    bool is_limited;
} Worker;

/* Starts one background job. It has no resource limits, and may start workers of its own. */
MUST_CHECK Error *worker_start(Worker *worker, Job *job);

/* Waits for the job's output or failure. */
void worker_finish(Worker *worker);

static inline bool worker_is_running(const Worker *worker) {
    return worker->pid > 0;
}

/* Ends a running worker. Does nothing to a finished or zeroed Worker. */
void worker_cancel(Worker *worker);
