/* A worker's output, which is also its entry in the cache, is the packed snapshot, then the stamp,
 * then the stamp's length. */
#include "analyzer/common/tasks.h"

#include "analyzer/common/analysis_cache.h"
#include "signatures/model/snapshot_pack.h"

#include <string.h>

static Error *run_in_worker(const void *context, Text *output) {
    const Task *task = context;
    AUTO(snapshot_free) Snapshot found = {0};
    TRY(task->read(task->context, &found));
    snapshot_finish(&found);
    snapshot_pack(&found, output);
    AUTO(text_free) Text stamp = {0};
    if (task->cache && !task->cache->write_stamp(task->context, output, &stamp))
        text_truncate(&stamp, 0);
    text_add_n(output, text_string(&stamp), stamp.length);
    text_add_n(output, (const char *)&stamp.length, sizeof stamp.length);
    return NULL;
}

/* Both point into the output, and are empty if it is cut short. */
typedef struct Parts {
    Text packed, stamp;
} Parts;

static Parts parts_of(const Text *output) {
    size_t stamp_length = 0;
    if (output->length < sizeof stamp_length)
        return (Parts){0};
    size_t length = output->length - sizeof stamp_length;
    memcpy(&stamp_length, output->bytes + length, sizeof stamp_length);
    if (stamp_length > length)
        return (Parts){0};
    length -= stamp_length;
    return (Parts){{.bytes = output->bytes, .length = length},
                   {.bytes = output->bytes + length, .length = stamp_length}};
}

static void take_result(Job *job) {
    const Task *task = job->context;
    Parts parts = parts_of(&job->output);
    *task->failure = job->failure ? job->failure : snapshot_unpack(&parts.packed, task->found);
    if (!*task->failure && parts.stamp.length)
        analysis_cache_write(task->cache->key, &job->output);
    text_free(&job->output);
}

static bool take_cached(const Task *task) {
    AUTO(text_free) Text entry = {0};
    if (!task->cache || !analysis_cache_read(task->cache->key, &entry))
        return false;
    Parts parts = parts_of(&entry);
    return task->cache->is_current(task->context, &parts.stamp) &&
           !snapshot_unpack(&parts.packed, task->found);
}

void tasks_run(const TaskVec *tasks, unsigned parallel) {
    AUTO_VEC VEC(Job) jobs = {0};
    FOR_EACH (task, *tasks)
        if (!take_cached(task))
            VEC_PUSH(&jobs, (Job){task->label, run_in_worker, task, .done = take_result});
    workers_run(jobs.items, jobs.count, parallel);
}
