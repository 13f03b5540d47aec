#include "analyzer/common/tasks.h"

#include "analyzer/common/analysis_cache.h"
#include "signatures/model/snapshot_pack.h"

static Error *run_in_worker(const void *context, Text *output) {
    const Task *task = context;
    AUTO(snapshot_free) Snapshot found = {0};
    TRY(task->read(task->context, &found));
    snapshot_finish(&found);
    snapshot_pack(&found, output);
    return NULL;
}

static void take_result(Job *job) {
    const Task *task = job->context;
    *task->failure = job->failure ? job->failure : snapshot_unpack(&job->output, task->found);
    if (!*task->failure)
        analysis_cache_write(task->cache_key, &job->output);
    text_free(&job->output);
}

void tasks_run(const TaskVec *tasks, unsigned parallel) {
    AUTO_VEC VEC(Job) jobs = {0};
    FOR_EACH (task, *tasks)
        if (!analysis_cache_read(task->cache_key, task->found))
            VEC_PUSH(&jobs, (Job){task->label, run_in_worker, task, .done = take_result});
    workers_run(jobs.items, jobs.count, parallel);
}
