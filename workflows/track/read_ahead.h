/* Reads a release in a child process, while the parent stores earlier ones. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/workers.h"

typedef Error *(*ReadFunction)(const void *context, Snapshot *snapshot);

/* A zeroed ReadAhead is idle. */
typedef struct ReadAhead {
    ReadFunction read;
    const void *context;
    Job job;
    Worker worker;
} ReadAhead;

/* Stays idle if no process can be started. */
void read_ahead_start(ReadAhead *reading, ReadFunction read, const void *context);

/* Waits for the child, and fills `snapshot` as `read` did. False if it is idle or the child failed;
 * the caller then reads the release itself. */
bool read_ahead_finish(ReadAhead *reading, Snapshot *snapshot);

void read_ahead_cancel(ReadAhead *reading);
