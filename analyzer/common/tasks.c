#include "analyzer/common/tasks.h"

#include "signatures/snapshot_pack.h"
#include "support/file.h"
#include "support/path.h"

#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

static Error *run_in_worker(const void *context, Text *output) {
    const Task *task = context;
    AUTO(snapshot_free) Snapshot found = {0};
    TRY(task->read(task->context, &found));
    snapshot_finish(&found);
    snapshot_pack(&found, output);
    return NULL;
}

Str task_cache_key(const Text *facts) {
    static const char *const witnesses[] = {"/proc/self/exe", "/usr/include", "/usr/local/include"};
    XXH128_hash_t hash = XXH3_128bits(text_string(facts), facts->length);
    for (size_t i = 0; i < COUNT_OF(witnesses); i++) {
        struct stat status;
        if (stat(witnesses[i], &status) == 0)
            hash.low64 = XXH3_64bits_withSeed(&status.st_mtim, sizeof status.st_mtim, hash.low64);
    }
    return str_format("%016llx%016llx", (unsigned long long)hash.high64,
                      (unsigned long long)hash.low64);
}

/* NULL if the task is not cached. The cache only saves time, so its failures are no errors. */
static Str cache_path(const Task *task) {
    Str root = NULL;
    if (!task->cache_key || folder_for_cache(&root))
        return NULL;
    return path_join(path_join(root, "analysis"), task->cache_key);
}

static bool read_cached(const Task *task) {
    Str path = cache_path(task);
    AUTO(text_free) Text text = {0};
    if (!path || file_read(path, &text) || snapshot_unpack(&text, task->found))
        return false;
    utimes(path, NULL);
    return true;
}

/* Removes what has not been used for a week: each build of the program has keys of its own. */
static void prune(const char *folder) {
    enum { WEEK = 7 * 24 * 60 * 60 };
    AUTO_VEC StrVec names = {0};
    folder_list(folder, &names);
    FOR_EACH (name, names) {
        struct stat status;
        if (stat(path_join(folder, *name), &status) == 0 && status.st_mtime + WEEK < time(NULL))
            unlink(path_join(folder, *name));
    }
}

static void keep(const Task *task, const Text *result) {
    Str path = cache_path(task);
    if (path && !folder_create(path_dirname(path)) && !file_write(path, result))
        prune(path_dirname(path));
}

static void take_result(Job *job) {
    const Task *task = job->context;
    *task->failure = job->failure ? job->failure : snapshot_unpack(&job->output, task->found);
    if (!*task->failure)
        keep(task, &job->output);
    text_free(&job->output);
}

void tasks_run(const TaskVec *tasks, unsigned parallel) {
    AUTO_VEC VEC(Job) jobs = {0};
    FOR_EACH (task, *tasks)
        if (!read_cached(task))
            VEC_PUSH(&jobs, (Job){task->label, run_in_worker, task, .done = take_result});
    workers_run(jobs.items, jobs.count, parallel);
}
