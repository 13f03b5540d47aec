/* Lists the versions, skips those that earlier runs handled, and plans to add the rest. */
#include "workflows/track/track.h"

#include "db/history/views.h"
#include "packages/credentials.h"
#include "packages/git/git_input.h"
#include "packages/metadata.h"
#include "packages/registry/cache.h"
#include "packages/registry/registry.h"
#include "signatures/model/extras.h"
#include "support/path.h"
#include "workflows/track/extras.h"
#include "workflows/track/tags.h"
#include "workflows/track/tracker.h"
#include "workflows/track/versions.h"

#include <stdlib.h>
#include <string.h>

static const char unusable_reason[] = "no wheel or build for this platform";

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

bool tracker_awaits_evidence(const Tracker *tracker, const TrackedRelease *release) {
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

bool wheel_is_for_other_system(Str file) {
    return ends_with(file, ".whl") && !ends_with(file, "-any.whl") && !strstr(file, "linux");
}

/* New releases get builds like those that stay stored. */
static Error *match_stored_builds(Tracker *tracker, Arena *arena) {
    AUTO(map_free) Map origins = {0};
    FOR_EACH (release, tracker->listed) {
        const Release *stored = map_get(&tracker->stored, release->version);
        if (stored && stored->origin && !wheel_is_for_other_system(stored->origin))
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
        bool is_redone = request->run.replace || tracker_awaits_evidence(tracker, release);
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

bool tracker_awaits_extras(const Tracker *tracker, const TrackedRelease *release) {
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
        if (release->status != TRACK_PENDING && !tracker_awaits_extras(tracker, release))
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

Error *tracker_note_missing(const Tracker *tracker, Str version, Str reason) {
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
        TRY(tracker_note_missing(tracker, release->version,
                                 release->status == TRACK_UNUSABLE ? unusable_reason : NULL));
    }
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
        TRY(tracker_add_pending(tracker));
    FOR_EACH (release, tracker->history->releases)
        release->inputs = shown_inputs(release->inputs, &result->arena);
    return NULL;
}
