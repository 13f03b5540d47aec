/* Work that runs in a worker process and yields a snapshot. */
#pragma once

#include "signatures/snapshot.h"
#include "support/workers.h"

typedef struct Task {
    Str label;
    Error *(*read)(const void *context, Snapshot *found); /* runs in the worker */
    const void *context;
    Snapshot *found; /* empty before; finished afterwards, and still empty on failure */
    Error **failure;
    Str cache_key; /* NULL: the result is not kept */
} Task;

typedef VEC(Task) TaskVec;

void tasks_run(const TaskVec *tasks, unsigned parallel);
