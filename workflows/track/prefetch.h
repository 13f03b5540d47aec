/* Downloads one release into the cache, in another process, while this one analyses. */
#pragma once

#include "analyzer/input/registry/download.h"
#include "support/error.h"

#include <sys/types.h>

/* Zeroed: idle. */
typedef struct Prefetch {
    pid_t child;
    int pipe;
} Prefetch;

/* Gives the inputs with each registry's release replaced by its file in the cache. */
MUST_CHECK Error *fetch_inputs(StrList inputs, BuildTarget target, StrVec *local);

/* Stays idle if no process can be started: fetch_inputs then does the work. */
void prefetch_start(Prefetch *prefetch, StrList inputs, BuildTarget target);

/* Waits, and returns what the download failed with. */
MUST_CHECK Error *prefetch_finish(Prefetch *prefetch);

/* Fits AUTO(). */
void prefetch_cancel(Prefetch *prefetch);
