#include "workflows/track/read_ahead.h"

#include "signatures/model/snapshot_pack.h"
#include "support/children.h"
#include "support/console.h"
#include "support/file.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Follows the packed snapshot or error. */
typedef struct Ending {
    unsigned has_failed, unfinished;
} Ending;

static _Noreturn void run_child(ReadFunction read, const void *context, int pipe) {
    console_progress_mute();
    Snapshot snapshot = {0};
    Text message = {0};
    const Error *error = read(context, &snapshot);
    if (error)
        error_pack(error, &message);
    else
        snapshot_pack(&snapshot, &message);
    Ending ending = {error != NULL, snapshot.release.unfinished};
    text_add_n(&message, (const char *)&ending, sizeof ending);
    _exit(file_write_descriptor(pipe, "reader", &message) != NULL);
}

void read_ahead_start(ReadAhead *reading, ReadFunction read, const void *context) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    pid_t child = child_fork_with_cleanup(); /* it has temporary files of its own */
    if (child == 0)
        run_child(read, context, ends[1]);
    close(ends[1]);
    if (child < 0)
        close(ends[0]);
    else
        *reading = (ReadAhead){child, ends[0]};
}

static bool reap(ReadAhead *reading) {
    int status = -1;
    close(reading->pipe);
    child_wait(reading->child, &status);
    *reading = (ReadAhead){0};
    return status == 0;
}

bool read_ahead_finish(ReadAhead *reading, Snapshot *snapshot, Error **failure) {
    if (!reading->child)
        return false;
    AUTO(text_free) Text message = {0};
    Ending ending;
    if (file_read_descriptor(reading->pipe, "reader", &message)) {
        read_ahead_cancel(reading);
        return false;
    }
    if (!reap(reading) || message.length < sizeof ending)
        return false;
    memcpy(&ending, message.bytes + message.length - sizeof ending, sizeof ending);
    text_truncate(&message, message.length - sizeof ending);
    if (!ending.has_failed && snapshot_unpack(&message, snapshot))
        return false;
    *failure = ending.has_failed ? error_unpack(&message) : NULL;
    snapshot->release.unfinished = ending.unfinished;
    return true;
}

void read_ahead_cancel(ReadAhead *reading) {
    if (!reading->child)
        return;
    kill(reading->child, SIGTERM);
    reap(reading);
}
