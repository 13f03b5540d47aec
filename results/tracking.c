#include "results/tracking.h"

size_t tracked_count(const TrackedHistory *history, TrackStatus status) {
    size_t count = 0;
    FOR_EACH (release, history->releases)
        count += release->status == status;
    return count;
}

void track_result_free(TrackResult *result) {
    FOR_EACH (history, result->histories)
        VEC_FREE(&history->releases);
    VEC_FREE(&result->histories);
    arena_free(&result->arena);
}
