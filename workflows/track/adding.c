/* Downloads, reads and stores the releases that a tracker has planned. */
#include "packages/git/git_input.h"
#include "packages/inventory.h"
#include "packages/registry/cache.h"
#include "packages/registry/registry.h"
#include "packages/registry/wheel_date.h"
#include "signatures/model/extras.h"
#include "support/console.h"
#include "support/path.h"
#include "support/workers.h"
#include "workflows/track/extras.h"
#include "workflows/track/prefetch.h"
#include "workflows/track/read_ahead.h"
#include "workflows/track/tags.h"
#include "workflows/track/tracker.h"

enum { DEFAULT_CACHE_MEGABYTES = 5000 };

/* Rewrites an error about a cached file to name the input that was downloaded to it. */
static Error *blame_input(Error *error, StrList inputs, const StrVec *local) {
    for (size_t i = 0; error && error->subject && i < local->count; i++) {
        if (!starts_with(error->subject, local->items[i]))
            continue;
        const char *inner_path = error->subject + str_length(local->items[i]);
        return error_with_subject(str_format("%s%s", inputs.items[i], inner_path), error);
    }
    return error;
}

/* A release on its way into the database. */
typedef struct Arrival {
    const Tracker *tracker;
    TrackedRelease *release;
    bool is_obtained;
    StrVec local;   /* its inputs, as downloaded */
    Error *failure; /* of the download */
    ReadAhead reading;
} Arrival;

typedef VEC(Arrival) Arrivals;

static void arrival_free(Arrival *arrival) {
    read_ahead_cancel(&arrival->reading);
    VEC_FREE(&arrival->local);
}

static void arrivals_free(Arrivals *arrivals) {
    FOR_EACH (arrival, *arrivals)
        arrival_free(arrival);
    VEC_FREE(arrivals);
}

static unsigned evidence_to_read(const Tracker *tracker, const TrackedRelease *release) {
    const Release *earlier = map_get(&tracker->stored, release->version);
    return tracker->request->load->analysis.evidence |
           (earlier && release_is_provisional(earlier) ? earlier->evidence : 0);
}

/* May run in a child process, so it changes only the snapshot. */
static Error *analyse(const void *context, Snapshot *snapshot) {
    const Arrival *arrival = context;
    const Tracker *tracker = arrival->tracker;
    const TrackedRelease *release = arrival->release;
    const StrVec *local = &arrival->local;
    LoadOptions options = *tracker->request->load;
    options.package = tracker->history->package;
    options.version = release->version;
    options.is_one_of_many = true;
    options.variant = tracker->preset.variant ? tracker->variant : options.variant;
    options.analysis.evidence = evidence_to_read(tracker, release);
    AUTO(unpacked_extras_free) UnpackedExtras extras = {0};
    for (size_t i = local->count - release->extras; i < local->count; i++)
        TRY(blame_input(extras_unpack(&extras, &tracker->preset, &local->items[i]), release->inputs,
                        local));
    AnalysisRequest request = {LIST_OF(*local), .snapshot = snapshot};
    TRY(blame_input(load_releases(&request, 1, &options), release->inputs, local));
    if (release->extras)
        extras_mark(snapshot, &extras.files);
    return NULL;
}

/* Adds what is known of the release besides its files. `first` is its first input. */
static Error *describe(const Tracker *tracker, TrackedRelease *release, Str first,
                       Snapshot *snapshot) {
    Str other = map_get(&tracker->stored_elsewhere, release->version);
    if (other && tracker->request->is_partial)
        snapshot->release.variant = tracker->variant;
    if (other && !snapshot->release.variant)
        return error_new(
            "it is stored for %s, and this build names no variant to tell it from that; "
            "give --variant",
            other);
    if (!source_repository(first))
        snapshot->release.origin = str_intern(path_basename(first));
    if (tracker->request->is_partial) {
        release->is_stand_in = source_repository(first)
                                   ? tracker->preset.tags != NULL
                                   : wheel_is_for_other_system(path_basename(first));
        snapshot->release.unfinished |=
            EVIDENCE_ALL & ~(release->is_stand_in ? 0 : evidence_to_read(tracker, release));
    }
    release->date = release->date ? release->date : wheel_date(first);
    snapshot->release.date = release->date;
    return NULL;
}

void track_trim_cache(const TrackRun *run) {
    cache_trim((run->cache_megabytes ? run->cache_megabytes : DEFAULT_CACHE_MEGABYTES) * 1000000UL);
}

static BuildTarget target_for(const Arrival *arrival) {
    BuildTarget target = arrival->tracker->request->choice.target;
    const Release *earlier = map_get(&arrival->tracker->stored, arrival->release->version);
    if (earlier && earlier->evidence & EVIDENCE_SYMBOLS)
        target.is_source_only = false;
    return target;
}

/* Finishes downloading the release, and starts prefetching `next`, which may be NULL. */
static void obtain(Arrival *arrival, const Arrival *next, Prefetch *prefetch) {
    StrList inputs = arrival->release->inputs;
    arrival->is_obtained = true;
    arrival->failure = prefetch_finish(prefetch);
    if (!arrival->failure)
        arrival->failure = fetch_inputs(inputs, target_for(arrival), &arrival->local);
    if (source_repository(inputs.items[0]))
        return;
    track_trim_cache(&arrival->tracker->request->run);
    if (next)
        prefetch_start(prefetch, next->release->inputs, target_for(arrival));
}

/* Pure Python is read by one process, where binaries and headers keep all processors busy. Only a
 * finished download counts, since storing a release should not wait for the next. */
static bool is_worth_reading_ahead(const Arrival *arrival) {
    StrList inputs = arrival->release->inputs;
    Str key = inputs.count == 1 && is_registry_input(inputs.items[0])
                  ? registry_cache_key(inputs.items[0], target_for(arrival))
                  : NULL;
    Str file = key ? cache_peek(key) : NULL;
    return file && ends_with(file, "-none-any.whl");
}

/* Starts reading the releases from `first` on, as many as there are processors. */
static void read_ahead(const Arrivals *queue, size_t first, Prefetch *prefetch) {
    enum { MOST_AHEAD = 3 }; /* more would wait for the database */
    for (size_t i = first; i < queue->count && i < first + MOST_AHEAD; i++) {
        Arrival *arrival = &queue->items[i];
        unsigned jobs = arrival->tracker->request->load->analysis.jobs;
        jobs = jobs ? jobs : processor_count();
        if (arrival->is_obtained)
            continue;
        if (jobs == 1 || i >= first + jobs || !is_worth_reading_ahead(arrival))
            return;
        obtain(arrival, i + 1 < queue->count ? arrival + 1 : NULL, prefetch);
        if (!arrival->failure)
            read_ahead_start(&arrival->reading, analyse, arrival);
    }
}

static Error *read_release(Arrival *arrival, Snapshot *snapshot) {
    Error *failure = arrival->failure;
    if (!failure && !read_ahead_finish(&arrival->reading, snapshot))
        failure = analyse(arrival, snapshot);
    if (!failure)
        failure = describe(arrival->tracker, arrival->release, arrival->local.items[0], snapshot);
    return failure;
}

static Error *store_release(const Tracker *tracker, TrackedRelease *release,
                            const Snapshot *snapshot, const Error *failure) {
    if (failure) {
        release->status = TRACK_FAILED;
        release->reason = failure->message;
        release->may_succeed_later = error_is_temporary(failure) || snapshot->release.unfinished;
        if (map_has(&tracker->stored, release->version))
            return NULL;
        /* That it lacks the evidence of one question says nothing about the whole. */
        bool is_final = !release->may_succeed_later && !tracker->request->is_partial;
        return tracker_note_missing(tracker, release->version, is_final ? failure->message : NULL);
    }
    Receipt receipt;
    bool replace = tracker->request->run.replace || tracker_awaits_extras(tracker, release) ||
                   tracker_awaits_evidence(tracker, release);
    TRY(db_add(tracker->db, snapshot, replace, &receipt));
    release->status = receipt.action == STORE_UNCHANGED ? TRACK_STORED : TRACK_ADDED;
    return NULL;
}

Error *tracker_add(const Tracker *tracker, TrackedRelease *release) {
    AUTO(arrival_free) Arrival arrival = {tracker, .release = release};
    AUTO(snapshot_free) Snapshot snapshot = {0};
    obtain(&arrival, NULL, &(Prefetch){0});
    const Error *failure = read_release(&arrival, &snapshot);
    cache_release();
    return store_release(tracker, release, &snapshot, failure);
}

static Error *add_next(const Arrivals *queue, size_t index, Prefetch *prefetch) {
    Arrival *arrival = &queue->items[index];
    AUTO(snapshot_free) Snapshot snapshot = {0};
    if (!arrival->is_obtained)
        obtain(arrival, index + 1 < queue->count ? arrival + 1 : NULL, prefetch);
    const Error *failure = read_release(arrival, &snapshot);
    cache_release(); /* a child that reads ahead holds the locks that it inherited */
    read_ahead(queue, index + 1, prefetch);
    return store_release(arrival->tracker, arrival->release, &snapshot, failure);
}

Error *tracker_add_pending(const Tracker *tracker) {
    AUTO(prefetch_cancel) Prefetch prefetch = {0};
    AUTO(arrivals_free) Arrivals queue = {0};
    FOR_EACH (release, tracker->history->releases)
        if (release->status == TRACK_PENDING)
            VEC_PUSH(&queue, (Arrival){tracker, .release = release});
    size_t size_before = db_size(tracker->db);
    for (size_t i = 0; i < queue.count; i++) {
        const TrackedRelease *release = queue.items[i].release;
        Str step = str_format("[%zu/%zu] %s %s", i + 1, queue.count, tracker->history->package,
                              release->version);
        console_progress("%s", step);
        TRY(add_next(&queue, i, &prefetch));
        console_note("%s %s", step, release->status == TRACK_FAILED ? "failed" : "stored");
    }
    /* Only after a doubling, which keeps the cost in proportion to what was added. */
    if (db_size(tracker->db) >= 2 * size_before)
        db_compact(tracker->db);
    if (!source_repository(tracker->request->source))
        track_trim_cache(&tracker->request->run);
    return NULL;
}
