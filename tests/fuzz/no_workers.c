/* Runs jobs in this process, since a worker would turn a crash into a gap and hide its coverage.
 * The linker's --wrap puts this in the place of workers_run. */
#include "support/workers.h"

void __wrap_workers_run(Job *jobs, size_t count, unsigned parallel);

void __wrap_workers_run(Job *jobs, size_t count, unsigned parallel) {
    (void)parallel;
    for (size_t i = 0; i < count; i++) {
        Job *job = &jobs[i];
        job->failure = job->run(job->context, &job->output);
        job->done(job);
    }
}
