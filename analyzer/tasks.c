#include "analyzer/tasks.h"

#include "signatures/snapshot_format.h"

static Error *run_in_worker(const void *context, Text *output) {
    const Task *task = context;
    AUTO(snapshot_free) Snapshot found = {0};
    TRY(task->read(task->context, &found));
    snapshot_finish(&found);
    snapshot_write(&found, output);
    return NULL;
}

void tasks_run(const TaskVec *tasks, WorkerLimits limits) {
    AUTO_VEC VEC(Job) jobs = {0};
    FOR_EACH (task, *tasks)
        VEC_PUSH(&jobs, (Job){.label = task->label, .run = run_in_worker, .context = task});
    workers_run(jobs.items, jobs.count, limits);
    FOR_EACH (job, jobs) {
        const Task *task = job->context;
        *task->failure = job->failure ? job->failure
                                      : snapshot_parse(text_string(&job->output),
                                                       job->output.length, task->found);
        if (*task->failure)
            snapshot_free(task->found);
        text_free(&job->output);
    }
}
