/* What planning (track.c) and adding (adding.c) share. */
#pragma once

#include "workflows/track/presets.h"
#include "workflows/track/track.h"

struct Tracker {
    Db *db;
    const TrackRequest *request;
    TrackedHistory *history;
    Preset preset;
    TrackedReleaseVec listed;
    Str variant;
    Listing listing;
    Map stored;           /* version -> its Release in `listing` */
    Map stored_elsewhere; /* version -> another variant that has it */
    Map without_extras;   /* a stored version -> the file that it was read from */
    Map missing;          /* version -> why it is missing, or NULL */
};

/* Whether a provisional release lacks what this run asks for. A user's own build, which has no
 * origin, is never replaced by a registry's. */
bool tracker_awaits_evidence(const Tracker *tracker, const TrackedRelease *release);

/* Whether a stored release lacks its extras. Only what was read from the source's own wheel is
 * replaced, and never a user's build. */
bool tracker_awaits_extras(const Tracker *tracker, const TrackedRelease *release);

MUST_CHECK Error *tracker_note_missing(const Tracker *tracker, Str version, Str reason);

/* Downloads, reads and stores each pending release. */
MUST_CHECK Error *tracker_add_pending(const Tracker *tracker);

/* Such a wheel has the same source, but its binaries are not read. */
bool wheel_is_for_other_system(Str file);
