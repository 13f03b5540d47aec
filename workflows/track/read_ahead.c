#include "workflows/track/read_ahead.h"

#include "signatures/model/snapshot_pack.h"

static Error *read_apart(const void *context, Text *output) {
    const ReadAhead *reading = context;
    Snapshot snapshot = {0};
    TRY(reading->read(reading->context, &snapshot));
    snapshot_pack(&snapshot, output);
    return NULL;
}

void read_ahead_start(ReadAhead *reading, ReadFunction read, const void *context) {
    *reading = (ReadAhead){read, context,
                           .job = {.run = read_apart, .context = reading, .makes_files = true}};
    if (worker_start(&reading->worker, &reading->job))
        *reading = (ReadAhead){0};
}

bool read_ahead_finish(ReadAhead *reading, Snapshot *snapshot) {
    if (!worker_is_running(&reading->worker))
        return false;
    worker_finish(&reading->worker);
    AUTO(text_free) Text packed = reading->job.output;
    return !reading->job.failure && !snapshot_unpack(&packed, snapshot);
}

void read_ahead_cancel(ReadAhead *reading) {
    worker_cancel(&reading->worker);
}
