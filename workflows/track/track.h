/* Fills in a package's history from a registry or a git repository. */
#pragma once

#include "db/db.h"
#include "results/tracking.h"
#include "workflows/load.h"
#include "workflows/track/options.h"

typedef struct TrackRequest {
    Str source; /* a source or a preset's name */
    TrackChoice choice;
    TrackRun run;
    const LoadOptions *load;
    bool remember;     /* save the source for later runs that name none */
    StrList arguments; /* what to remember: `choice` and `load`, as a command line */
} TrackRequest;

/*
 * Appends one history to `result`. A source or a release that fails is recorded there; an error
 * means that the database failed. Each release is stored as soon as it is read.
 */
MUST_CHECK Error *track_source(Db *db, const TrackRequest *request, TrackResult *result);
