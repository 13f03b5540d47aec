#include "workflows/track/prefetch.h"

#include "packages/registry/cache.h"
#include "packages/registry/registry.h"
#include "support/children.h"
#include "support/file.h"

#include <fcntl.h>
#include <signal.h>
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

static _Noreturn void run_child(StrList inputs, BuildTarget target, int pipe) {
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0)
        dup2(nowhere, STDERR_FILENO); /* only the parent shows progress */
    StrVec local = {0};
    Text message = {0};
    Error *error = fetch_inputs(inputs, target, &local);
    if (error)
        error_pack(error, &message);
    _exit(file_write_descriptor(pipe, "download", &message) != NULL);
}

void prefetch_start(Prefetch *prefetch, StrList inputs, BuildTarget target) {
    int ends[2];
    if (cache_prepare() || pipe2(ends, O_CLOEXEC) != 0)
        return;
    pid_t child = child_fork_with_cleanup(); /* cancelled by SIGTERM, so it can clean up */
    if (child == 0)
        run_child(inputs, target, ends[1]);
    close(ends[1]);
    if (child < 0)
        close(ends[0]);
    else
        *prefetch = (Prefetch){child, ends[0]};
}

static void reap(Prefetch *prefetch) {
    close(prefetch->pipe);
    child_wait(prefetch->child, NULL);
    *prefetch = (Prefetch){0};
}

Error *prefetch_finish(Prefetch *prefetch) {
    if (!prefetch->child)
        return NULL;
    AUTO(text_free) Text message = {0};
    Error *unread = file_read_descriptor(prefetch->pipe, "download", &message);
    reap(prefetch);
    return message.length ? error_unpack(&message) : unread;
}

void prefetch_cancel(Prefetch *prefetch) {
    if (!prefetch->child)
        return;
    kill(prefetch->child, SIGTERM);
    reap(prefetch);
}
