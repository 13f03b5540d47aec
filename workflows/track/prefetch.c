#include "workflows/track/prefetch.h"

#include "analyzer/input/registry/cache.h"
#include "analyzer/input/registry/registry.h"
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
        dup2(nowhere, STDERR_FILENO); /* the progress line is the parent's */
    StrVec local = {0};
    Text message = {0};
    Error *error = fetch_inputs(inputs, target, &local);
    text_add(&message, error ? error->message : "");
    _exit(file_write_descriptor(pipe, "download", &message) != NULL);
}

void prefetch_start(Prefetch *prefetch, StrList inputs, BuildTarget target) {
    int ends[2];
    if (cache_prepare() || pipe2(ends, O_CLOEXEC) != 0)
        return;
    pid_t child = child_fork_tidy(); /* it may have a partial download to remove */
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
    return message.length ? error_new("%s", text_string(&message)) : unread;
}

void prefetch_cancel(Prefetch *prefetch) {
    if (!prefetch->child)
        return;
    kill(prefetch->child, SIGTERM);
    reap(prefetch);
}
