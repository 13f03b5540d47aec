#include "support/workers.h"

#include "support/children.h"
#include "support/console.h"
#include "support/file.h"
#include "support/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_JOB_FAILED = 70 };

unsigned processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static void lower_limit(unsigned resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value < limit.rlim_cur) {
        limit.rlim_cur = value;
        setrlimit(resource, &limit);
    }
}

#ifndef __has_feature /* clang's way to tell of ASan */
#define __has_feature(name) 0
#endif

static void impose_limits(void) {
    lower_limit(RLIMIT_CPU, limit_of(LIMIT_WORKER_SECONDS));
#if !defined(__SANITIZE_ADDRESS__) && !__has_feature(address_sanitizer)
    /* ASan's shadow memory exceeds any limit. */
    lower_limit(RLIMIT_DATA, (rlim_t)limit_of(LIMIT_WORKER_MB) << 20);
    /* A library that runs out of memory prints its internals; the job's failure says enough. */
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
#endif
    /* RLIMIT_CPU does not stop a job that is blocked, as on a dead network file system. */
    alarm(limit_of(LIMIT_WORKER_SECONDS) * 4);
}

static _Noreturn void run_child(const Worker *worker, int pipe) {
    console_progress_mute();
    lower_limit(RLIMIT_CORE, 0);
    if (worker->is_limited)
        impose_limits();
    Text output = {0};
    Error *error = worker->job->run(worker->job->context, &output);
    if (error) {
        text_truncate(&output, 0);
        error_pack(error, &output);
    }
    bool sent = !file_write_descriptor(pipe, "worker", &output);
    _exit(!sent ? 1 : error ? EXIT_JOB_FAILED : 0);
}

static Error *start(Worker *worker) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_from_errno("cannot start a worker");
    worker->pid = worker->job->makes_files ? child_fork_with_cleanup() : child_fork();
    if (worker->pid == 0)
        run_child(worker, ends[1]);
    Error *error = worker->pid < 0 ? error_from_errno("cannot start a worker") : NULL;
    close(ends[1]);
    if (error)
        close(ends[0]);
    worker->pipe = ends[0];
    return error;
}

/* Returns false at the end of the worker's output. */
static bool receive(const Worker *worker) {
    char chunk[64 * 1024];
    ssize_t count = read(worker->pipe, chunk, sizeof chunk);
    if (count > 0)
        text_add_n(&worker->job->output, chunk, (size_t)count);
    return count > 0 || (count < 0 && errno == EINTR);
}

static Error *reap(const Worker *worker) {
    close(worker->pipe);
    int status = 0;
    worker->job->is_lost = true;
    if (child_wait(worker->pid, &status) < 0)
        return error_from_errno("lost a worker");
    bool has_failed = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_JOB_FAILED;
    worker->job->is_lost = status != 0 && !has_failed;
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM))
        return error_coded(ERROR_SYSTEM, "%s", limit_refusal(LIMIT_WORKER_SECONDS));
    if (has_failed)
        return error_unpack(&worker->job->output);
    if (status != 0 && worker->is_limited)
        return error_new("%s", limit_refusal(LIMIT_WORKER_MB));
    const char *how = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited early";
    return status != 0 ? error_new("the reader crashed (%s)", how) : NULL;
}

static void conclude(Job *job, Error *failure) {
    job->failure = failure;
    if (job->done)
        job->done(job);
}

/* Polls once for output and reaps finished workers. Moves running workers to the front and returns
 * their count. */
static size_t serve(Worker *workers, size_t running) {
    AUTO_FREE struct pollfd *waits = memory_zeroed(running, sizeof *waits);
    for (size_t i = 0; i < running; i++)
        waits[i] = (struct pollfd){.fd = workers[i].pipe, .events = POLLIN};
    if (poll(waits, running, -1) < 0)
        return running;
    size_t kept = 0;
    for (size_t i = 0; i < running; i++) {
        if (!waits[i].revents || receive(&workers[i]))
            workers[kept++] = workers[i];
        else
            conclude(workers[i].job, reap(&workers[i]));
    }
    return kept;
}

void workers_run(Job *jobs, size_t count, unsigned parallel) {
    AUTO_FREE Worker *workers = memory_zeroed(count, sizeof *workers);
    size_t started = 0, running = 0;
    while (started < count || running) {
        if (started == count || running == parallel) {
            running = serve(workers, running);
            continue;
        }
        Job *job = &jobs[started++];
        console_progress("[%zu/%zu] %s", started, count, job->label);
        workers[running] = (Worker){.job = job, .is_limited = true};
        Error *error = start(&workers[running]);
        if (error)
            conclude(job, error);
        else
            running++;
    }
    console_progress_clear();
}

Error *worker_start(Worker *worker, Job *job) {
    *worker = (Worker){.job = job};
    return start(worker);
}

void worker_finish(Worker *worker) {
    while (receive(worker))
        continue;
    conclude(worker->job, reap(worker));
    worker->pid = 0;
}

void worker_cancel(Worker *worker) {
    if (worker_is_running(worker)) {
        kill(worker->pid, worker->job->makes_files ? SIGTERM : SIGKILL);
        (void)reap(worker);
        worker->pid = 0;
    }
}
