/* Lists the versions, skips those that earlier runs handled, then fetches and stores the rest. */
#include "workflows/track/track.h"

#include "db/history/views.h"
#include "packages/credentials.h"
#include "packages/git/git_input.h"
#include "packages/inventory.h"
#include "packages/metadata.h"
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
#include "workflows/track/versions.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CACHE_MEGABYTES = 5000 };

static const char unusable_reason[] = "no wheel or build for this platform";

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

void tracker_close(Tracker **slot) {
    Tracker *tracker = *slot;
    if (!tracker)
        return;
    VEC_FREE(&tracker->listed);
    VEC_FREE(&tracker->listing);
    map_free(&tracker->stored);
    map_free(&tracker->stored_elsewhere);
    map_free(&tracker->missing);
    map_free(&tracker->without_extras);
    preset_free(&tracker->preset);
    memory_release(slot);
    *slot = NULL;
}

Str tracker_variant(const Tracker *tracker) {
    return tracker->variant;
}

static Str shown_source(Str source) {
    Str repository = source_repository(source);
    return repository ? str_format("git:%s", git_without_credentials(repository))
                      : credentials_drop(source);
}

/* Makes a local repository's path absolute, since a later run may start in another folder. */
static Str lasting_source(Str source) {
    Str repository = source_repository(source);
    AUTO_FREE char *folder = repository ? realpath(repository, NULL) : NULL;
    return folder ? str_format("git:%s", folder) : shown_source(source);
}

static Error *list_releases(Tracker *tracker, Arena *arena) {
    const TrackRequest *request = tracker->request;
    TrackedHistory *history = tracker->history;
    TRY(preset_find(request->source, &tracker->preset));
    history->package = history->package ? history->package : tracker->preset.package;
    if (!history->package || strpbrk(history->package, "@/"))
        return error_new("give the package a name without '@' or '/', with --package");
    const StrVec *paths = &request->load->analysis.paths;
    Error *failure =
        versions_list(&tracker->preset, &request->choice, LIST_OF(*paths), arena, &tracker->listed);
    /* Tags may be all that a package without wheels has. */
    bool has_tags = request->is_partial && request->choice.target.is_source_only &&
                    tags_join(&tracker->preset, &request->choice, arena, &tracker->listed);
    if (failure && !has_tags)
        return failure;
    history->listed = tracker->listed.count;
    if (history->listed || request->choice.commits)
        return NULL;
    return error_new(source_repository(request->source)
                         ? "%s has no tag of a release; see --pre and --commits"
                         : "%s has no release for this platform; check the name, or see --pre",
                     history->source);
}

static Error *recall_versions(Tracker *tracker) {
    const TrackRequest *request = tracker->request;
    Str architecture = target_architecture(request->choice.target), kind = tracker->preset.variant;
    tracker->variant = request->load->variant ? request->load->variant
                       : kind                 ? str_format("%s-%s", kind, architecture)
                                              : architecture;
    AUTO_VEC MissingVec missing = {0};
    TRY(db_list(tracker->db, (Selection){0}, &tracker->listing));
    TRY(db_missing(tracker->db, tracker->history->package, tracker->variant, &missing));
    FOR_EACH (stored, tracker->listing) {
        const Release *release = &stored->release;
        if (release->package != tracker->history->package)
            continue;
        if (!release->variant || release->variant == tracker->variant)
            map_put(&tracker->stored, release->version, release);
        else
            map_put(&tracker->stored_elsewhere, release->version, release->variant);
    }
    FOR_EACH (entry, missing)
        map_put(&tracker->missing, entry->version, entry->reason);
    return NULL;
}

static bool same_arguments(StrList left, StrList right) {
    for (size_t i = 0; i < left.count && i < right.count; i++)
        if (left.items[i] != right.items[i])
            return false;
    return left.count == right.count;
}

/* Sets `repeat` if the last run had the same source and options. If not, failures are retried. */
static Error *is_repeat(const Tracker *tracker, bool *repeat) {
    AUTO_VEC TrackedVec all = {0};
    TRY(db_tracked(tracker->db, &all));
    FOR_EACH (tracked, all)
        if (tracked->package == tracker->history->package &&
            tracked->source == lasting_source(tracker->request->source))
            *repeat = same_arguments(tracked->arguments, tracker->request->arguments);
    return NULL;
}

/* Whether a provisional release lacks what this run asks for. A user's own build, which has no
 * origin, is never replaced by a registry's. */
static bool awaits_evidence(const Tracker *tracker, const TrackedRelease *release) {
    const Release *stored = map_get(&tracker->stored, release->version);
    const TrackRequest *request = tracker->request;
    if (!stored || !release->inputs.count ||
        (!stored->origin && !source_repository(release->inputs.items[0])))
        return false;
    unsigned lacking = stored->unfinished;
    if (request->choice.target.is_source_only)
        lacking &= ~stored->evidence;
    return lacking & request->load->analysis.evidence;
}

/* Another system's wheel has the same source, but its binaries are not read. */
static bool is_for_other_system(Str file) {
    return ends_with(file, ".whl") && !ends_with(file, "-any.whl") && !strstr(file, "linux");
}

/* New releases get builds like those that stay stored. */
static Error *match_stored_builds(Tracker *tracker, Arena *arena) {
    AUTO(map_free) Map origins = {0};
    FOR_EACH (release, tracker->listed) {
        const Release *stored = map_get(&tracker->stored, release->version);
        if (stored && stored->origin && !is_for_other_system(stored->origin))
            map_put(&origins, release->version, stored->origin);
    }
    if (!origins.count || tracker->request->run.replace)
        return NULL;
    return versions_choose_builds(&tracker->preset, &tracker->request->choice, &origins, arena,
                                  &tracker->listed);
}

static Error *plan(Tracker *tracker, Arena *arena) {
    const TrackRequest *request = tracker->request;
    bool repeat = false;
    TRY(recall_versions(tracker));
    TRY(match_stored_builds(tracker, arena));
    TRY(is_repeat(tracker, &repeat));
    bool retry = !repeat || request->run.retry || request->run.replace;
    versions_select(&tracker->listed, &request->choice, request->run.shard,
                    &tracker->history->releases);
    FOR_EACH (release, tracker->history->releases) {
        Str reason = map_get(&tracker->missing, release->version);
        bool unusable = release->status == TRACK_UNUSABLE;
        bool is_redone = request->run.replace || awaits_evidence(tracker, release);
        if (map_has(&tracker->stored, release->version) && (unusable || !is_redone)) {
            release->status = TRACK_STORED;
        } else if (unusable) {
            release->reason = str_intern(unusable_reason);
        } else if (reason && !retry && !str_equal(reason, unusable_reason)) {
            release->status = TRACK_FAILED_BEFORE;
            release->reason = reason;
        }
    }
    return NULL;
}

static Error *recall_extras(Tracker *tracker) {
    AUTO(stored_histories_close) StoredHistories stored = {0};
    TRY(stored_histories_open(tracker->db, (Selection){0}, &stored));
    FOR_EACH (history, stored.histories)
        if (history->package == tracker->history->package &&
            (!history->variant || history->variant == tracker->variant))
            FOR_EACH (view, history->releases)
                if (!view_first(view, SPACE_EXTRAS, extras_marker()))
                    map_put(&tracker->without_extras, view->release->version,
                            view->release->origin);
    return stored_histories_failure(&stored);
}

/* Only what was read from the source's own wheel is replaced, and never a user's build. */
static bool awaits_extras(const Tracker *tracker, const TrackedRelease *release) {
    Str origin = map_get(&tracker->without_extras, release->version);
    return origin && release->inputs.count && ends_with(origin, ".whl") &&
           str_format("pypi:%s", pypi_normal_name(str_before(origin, "-"))) ==
               str_before(release->inputs.items[0], "=");
}

/* A stored release that can now be joined with its extras is read again. */
static Error *plan_extras(Tracker *tracker, Arena *arena) {
    AUTO(extra_finder_free) ExtraFinder finder = {&tracker->preset,
                                                  .target = tracker->request->choice.target};
    TRY(recall_extras(tracker));
    FOR_EACH (release, tracker->history->releases) {
        if (release->status != TRACK_PENDING && !awaits_extras(tracker, release))
            continue;
        Error *failure = extras_find(&finder, release, arena);
        cache_release();
        if (failure) {
            release->status = TRACK_FAILED;
            release->reason = credentials_drop(failure->message);
        } else if (release->extras) {
            release->status = TRACK_PENDING;
        }
    }
    return NULL;
}

static Error *note_missing(const Tracker *tracker, Str version, Str reason) {
    Selection release = {tracker->history->package, version, tracker->variant};
    return db_note_missing(tracker->db, release, reason);
}

/* Runs before any download, so that the missing versions are recorded even after an interrupt. */
static Error *record_plan(const Tracker *tracker) {
    const TrackRequest *request = tracker->request;
    Str package = tracker->history->package;
    if (request->remember)
        TRY(db_track_save(tracker->db, &(Tracked){.package = package,
                                                  .source = lasting_source(request->source),
                                                  .arguments = request->arguments}));
    FOR_EACH (release, tracker->listed) {
        if (map_has(&tracker->stored, release->version) ||
            map_has(&tracker->missing, release->version))
            continue;
        TRY(note_missing(tracker, release->version,
                         release->status == TRACK_UNUSABLE ? unusable_reason : NULL));
    }
    return NULL;
}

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
        release->is_stand_in = source_repository(first) ? tracker->preset.tags != NULL
                                                        : is_for_other_system(path_basename(first));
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
    if (!failure && !read_ahead_finish(&arrival->reading, snapshot, &failure))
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
        return note_missing(tracker, release->version, is_final ? failure->message : NULL);
    }
    Receipt receipt;
    bool replace = tracker->request->run.replace || awaits_extras(tracker, release) ||
                   awaits_evidence(tracker, release);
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

static Error *add_pending(const Tracker *tracker) {
    AUTO(prefetch_cancel) Prefetch prefetch = {0};
    AUTO(arrivals_free) Arrivals queue = {0};
    FOR_EACH (release, tracker->history->releases)
        if (release->status == TRACK_PENDING)
            VEC_PUSH(&queue, (Arrival){tracker, .release = release});
    for (size_t i = 0; i < queue.count; i++) {
        const TrackedRelease *release = queue.items[i].release;
        Str step = str_format("[%zu/%zu] %s %s", i + 1, queue.count, tracker->history->package,
                              release->version);
        console_progress("%s", step);
        TRY(add_next(&queue, i, &prefetch));
        console_note("%s %s", step, release->status == TRACK_FAILED ? "failed" : "stored");
    }
    if (!source_repository(tracker->request->source))
        track_trim_cache(&tracker->request->run);
    return NULL;
}

/* Strips credentials, which both a given source and a preset's source may contain. */
static StrList shown_inputs(StrList inputs, Arena *arena) {
    Str *labels = arena_alloc(arena, inputs.count * sizeof *labels);
    for (size_t i = 0; i < inputs.count; i++)
        labels[i] = input_label(inputs.items[i]);
    return (StrList){labels, inputs.count};
}

Error *tracker_open(Db *db, const TrackRequest *request, TrackResult *result, Tracker **opened) {
    VEC_PUSH(&result->histories, (TrackedHistory){.package = request->load->package,
                                                  .source = shown_source(request->source)});
    Tracker *tracker = *opened = memory_zeroed(1, sizeof *tracker);
    *tracker = (Tracker){.db = db, .request = request, .history = &VEC_LAST(result->histories)};
    Error *failure = list_releases(tracker, &result->arena);
    if (failure) {
        tracker->history->failure = credentials_drop(failure->message);
        tracker->history->may_succeed_later = error_is_temporary(failure);
        return NULL;
    }
    TRY(plan(tracker, &result->arena));
    if (tracker->preset.extras.count && !request->is_partial)
        TRY(plan_extras(tracker, &result->arena));
    return request->run.dry_run ? NULL : record_plan(tracker);
}

Error *track_source(Db *db, const TrackRequest *request, TrackResult *result) {
    AUTO(tracker_close) Tracker *tracker = NULL;
    TRY(tracker_open(db, request, result, &tracker));
    if (!request->run.dry_run && !tracker->history->failure)
        TRY(add_pending(tracker));
    FOR_EACH (release, tracker->history->releases)
        release->inputs = shown_inputs(release->inputs, &result->arena);
    return NULL;
}
