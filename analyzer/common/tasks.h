/* Work that runs in a worker process and yields a snapshot. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/workers.h"

typedef struct Task {
    Str label;
    Error *(*read)(const void *context, Snapshot *found); /* runs in the worker */
    const void *context;
    Snapshot *found; /* empty before; finished afterwards, and still empty on failure */
    Error **failure;
    Str cache_key; /* NULL: the result is not cached */
} Task;

typedef VEC(Task) TaskVec;

/* Runs the tasks that miss the cache, at most `parallel` at once, and waits for all of them. */
void tasks_run(const TaskVec *tasks, unsigned parallel);
