#include "workflows/track/prefetch.h"

#include "packages/registry/cache.h"
#include "packages/registry/registry.h"

#include <fcntl.h>
#include <unistd.h>

Error *fetch_inputs(StrList inputs, BuildTarget target, StrVec *local) {
    FOR_EACH (input, inputs) {
        Str package = NULL;
        Download download = {.path = *input};
        if (is_registry_input(*input))
            TRY(error_in(*input, registry_fetch(*input, target, &package, &download)));
        VEC_PUSH(local, download.path);
    }
    return NULL;
}

typedef struct Wanted {
    StrList inputs;
    BuildTarget target;
} Wanted;

static Error *fetch_apart(const void *context, Text *output) {
    (void)output;
    const Wanted *wanted = context;
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0)
        dup2(nowhere, STDERR_FILENO); /* only the parent shows progress */
    AUTO_VEC StrVec local = {0};
    return fetch_inputs(wanted->inputs, wanted->target, &local);
}

void prefetch_start(Prefetch *prefetch, StrList inputs, BuildTarget target) {
    Wanted wanted = {inputs, target};
    prefetch->job = (Job){.run = fetch_apart, .context = &wanted, .makes_files = true};
    if (cache_prepare() || worker_start(&prefetch->worker, &prefetch->job))
        *prefetch = (Prefetch){0};
    prefetch->job.context = NULL; /* the child has its own copy */
}

Error *prefetch_finish(Prefetch *prefetch) {
    if (!worker_is_running(&prefetch->worker))
        return NULL;
    worker_finish(&prefetch->worker);
    text_free(&prefetch->job.output);
    return prefetch->job.is_lost ? NULL : prefetch->job.failure;
}

void prefetch_cancel(Prefetch *prefetch) {
    worker_cancel(&prefetch->worker);
}
