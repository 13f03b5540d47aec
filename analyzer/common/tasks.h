/* Work that runs in a worker process and yields a snapshot. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/workers.h"

/* How a result is cached. The key holds what is known beforehand, and a stamp what the work itself
 * found that it depends on. Both functions get the task's context. */
typedef struct TaskCache {
    Str key;
    /* Runs in the worker, after the work. False if the result must not be kept. */
    bool (*write_stamp)(const void *context, const Text *result, Text *stamp);
    /* The stamp may be damaged. */
    bool (*is_current)(const void *context, const Text *stamp);
} TaskCache;

typedef struct Task {
    Str label;
    Error *(*read)(const void *context, Snapshot *found); /* runs in the worker */
    const void *context;
    Snapshot *found; /* empty before; finished afterwards, and still empty on failure */
    Error **failure;
    const TaskCache *cache; /* NULL: the result is not cached */
} Task;

typedef VEC(Task) TaskVec;

/* Runs the tasks that miss the cache, at most `parallel` at once, and waits for all of them. */
void tasks_run(const TaskVec *tasks, unsigned parallel);
