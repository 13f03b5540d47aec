#include "support/workers.h"

#include "support/children.h"
#include "support/console.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 600, DEFAULT_MEGABYTES = 8192, EXIT_JOB_FAILED = 70 };

static unsigned processor_count(void) {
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

static void impose(WorkerLimits limits) {
    lower_limit(RLIMIT_CPU, limits.seconds);
#ifndef __SANITIZE_ADDRESS__ /* whose shadow memory is past any limit */
    lower_limit(RLIMIT_DATA, (rlim_t)limits.megabytes << 20);
#endif
    /* The processor limit misses a job that is blocked, as on a FIFO named by an #include. */
    alarm(limits.seconds * 4);
}

static _Noreturn void run_child(const Job *job, int pipe, WorkerLimits limits) {
    console_progress_mute();
    lower_limit(RLIMIT_CORE, 0);
    if (limits.seconds)
        impose(limits);
    Text output = {0};
    Error *error = job->run(job->context, &output);
    if (error) {
        text_truncate(&output, 0);
        text_add(&output, error->message);
    }
    bool sent = !file_write_descriptor(pipe, "worker", &output);
    _exit(!sent ? 1 : error ? EXIT_JOB_FAILED : 0);
}

static Error *start(Worker *worker, WorkerLimits limits) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_from_errno("cannot start a worker");
    worker->pid = child_fork();
    if (worker->pid == 0)
        run_child(worker->job, ends[1], limits);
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

static Error *reap(const Worker *worker, WorkerLimits limits) {
    close(worker->pipe);
    int status = 0;
    if (child_wait(worker->pid, &status) < 0)
        return error_from_errno("lost a worker");
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM))
        return error_new("the reader ran past its limit of %u seconds", limits.seconds);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_JOB_FAILED)
        return error_new("%s", text_string(&worker->job->output));
    const char *how = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited early";
    if (status != 0 && limits.megabytes)
        return error_new("the reader crashed, or ran past its limit of %u MB (%s)",
                         limits.megabytes, how);
    return status != 0 ? error_new("the reader crashed (%s)", how) : NULL;
}

static void conclude(Job *job, Error *failure) {
    job->failure = failure;
    if (job->done)
        job->done(job);
}

/* Waits for output, and returns how many of the workers still run; those stay at the front. */
static size_t serve(Worker *workers, size_t running, WorkerLimits limits) {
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
            conclude(workers[i].job, reap(&workers[i], limits));
    }
    return kept;
}

WorkerLimits worker_limits_complete(WorkerLimits limits) {
    limits.parallel = limits.parallel ? limits.parallel : processor_count();
    limits.seconds = limits.seconds ? limits.seconds : DEFAULT_SECONDS;
    limits.megabytes = limits.megabytes ? limits.megabytes : DEFAULT_MEGABYTES;
    return limits;
}

void workers_run(Job *jobs, size_t count, WorkerLimits limits) {
    limits = worker_limits_complete(limits);
    AUTO_FREE Worker *workers = memory_zeroed(count, sizeof *workers);
    size_t started = 0, running = 0;
    while (started < count || running) {
        if (started == count || running == limits.parallel) {
            running = serve(workers, running, limits);
            continue;
        }
        Job *job = &jobs[started++];
        console_progress("[%zu/%zu] %s", started, count, job->label);
        workers[running].job = job;
        Error *error = start(&workers[running], limits);
        if (error)
            conclude(job, error);
        else
            running++;
    }
    console_progress_clear();
}

Error *worker_start(Worker *worker, Job *job) {
    worker->job = job;
    return start(worker, (WorkerLimits){0});
}

void worker_finish(Worker *worker) {
    while (receive(worker))
        continue;
    conclude(worker->job, reap(worker, (WorkerLimits){0}));
    worker->pid = 0;
}

void worker_cancel(Worker *worker) {
    if (worker->pid > 0) {
        kill(worker->pid, SIGKILL);
        (void)reap(worker, (WorkerLimits){0});
    }
}
