/* Reads a release in a child process, while the parent stores earlier ones. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/error.h"

#include <sys/types.h>

/* A zeroed ReadAhead is idle. */
typedef struct ReadAhead {
    pid_t child;
    int pipe;
} ReadAhead;

typedef Error *(*ReadFunction)(const void *context, Snapshot *snapshot);

/* Stays idle if no process can be started. */
void read_ahead_start(ReadAhead *reading, ReadFunction read, const void *context);

/* Waits for the child, and sets `snapshot` and `*failure` as `read` did. False if it is idle or the
 * child was lost; the caller then reads the release itself. */
bool read_ahead_finish(ReadAhead *reading, Snapshot *snapshot, Error **failure);

void read_ahead_cancel(ReadAhead *reading);
