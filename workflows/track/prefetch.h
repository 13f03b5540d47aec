/* Downloads the next release into the cache in a child process, while the parent analyses. */
#pragma once

#include "packages/registry/download.h"
#include "support/workers.h"

/* A zeroed Prefetch is idle. */
typedef struct Prefetch {
    Job job;
    Worker worker;
} Prefetch;

/* Appends the inputs to `local`, downloading each registry input and giving its cached path. */
MUST_CHECK Error *fetch_inputs(StrList inputs, BuildTarget target, StrVec *local);

/* Stays idle if no process can be started: fetch_inputs then does the work. */
void prefetch_start(Prefetch *prefetch, StrList inputs, BuildTarget target);

/* Waits for the download and returns its error; NULL on success, if idle or if the child was lost.
 */
MUST_CHECK Error *prefetch_finish(Prefetch *prefetch);

/* Stops any download in progress. Suitable for AUTO(). */
void prefetch_cancel(Prefetch *prefetch);
