#include "workflows/compat/compat.h"

#include "consumers/requirements.h"
#include "db/history/views.h"
#include "packages/metadata.h"
#include "workflows/compat/checkers.h"
#include "workflows/compat/risks.h"

#include <string.h>

/* A requirement may also name a wheel that the history is made of, as nvidia-nccl-cu12 for nccl. */
static bool names_history(const Requirement *requirement, const History *history) {
    bool found = requirement->name == pypi_normal_name(history->package);
    FOR_EACH (view, history->releases) {
        Str origin = view->release->origin;
        found |= origin && ends_with(origin, ".whl") &&
                 requirement->name == pypi_normal_name(str_before(origin, "-"));
    }
    return found;
}

static void check_requirements(const RequirementVec *requirements, const History *history,
                               const bool *fails, PackageFit *fit) {
    AUTO_FREE bool *admitted = memory_zeroed(history->releases.count, sizeof(bool));
    FOR_EACH (requirement, *requirements) {
        if (!names_history(requirement, history))
            continue;
        for (size_t i = 0; i < history->releases.count; i++)
            admitted[i] = fails[i] && specifier_admits(requirement->specifier,
                                                       history->releases.items[i].release->version);
        LooseRequirement loose = {requirement->text, requirement->file, requirement->line,
                                  ranges_of(LIST_OF(history->versions), admitted)};
        if (loose.failing.count)
            VEC_PUSH(&fit->loose_requirements, loose);
    }
}

/* One package to report, and what was found for it. */
typedef struct Target {
    const History *history;
    Str against;  /* the version that was asked about, or NULL */
    size_t index; /* of that; else past the end */
    Usage usage;
    Stage last_stage; /* that counts */
} Target;

typedef VEC(Target) TargetVec;

static void targets_free(TargetVec *targets) {
    FOR_EACH (target, *targets)
        usage_free(&target->usage);
    VEC_FREE(targets);
}

static bool is_blocked(const Usage *usage, size_t release, Stage last_stage) {
    FOR_EACH (entry, usage->problems)
        if (entry->releases[release] && entry->problem.stage <= last_stage &&
            cause_status(entry->problem.cause) == USE_FAILS)
            return true;
    return false;
}

static Str place_of(const Problem *problem) {
    return str_format("%s\n%u\n%s", problem->file, problem->line, problem->name);
}

/* The set of uses that block a release of any target. */
static Map blocking_uses(const TargetVec *targets) {
    Map uses = {0};
    FOR_EACH (target, *targets)
        FOR_EACH (entry, target->usage.problems)
            if (cause_status(entry->problem.cause) == USE_FAILS)
                map_add(&uses, place_of(&entry->problem));
    return uses;
}

static bool is_listed(const Target *target, const ProblemInReleases *entry, const Map *blocking) {
    /* A use that spans two packages is listed under the one that is to blame. */
    Cause cause = entry->problem.cause;
    if ((cause == CAUSE_NEVER_SEEN || cause == CAUSE_OTHER_RELEASE) &&
        map_has(blocking, place_of(&entry->problem)))
        return false;
    return entry->problem.stage <= target->last_stage &&
           (!target->against || entry->releases[target->index]);
}

static PackageFit fit_of(const Target *target, const RequirementVec *requirements,
                         const Map *blocking) {
    const History *history = target->history;
    StrList versions = LIST_OF(history->versions);
    PackageFit fit = {.package = history->package,
                      .variant = history->variant,
                      .against = target->against,
                      .uses = target->usage.names.count,
                      .stored = versions.count};
    FOR_EACH (entry, target->usage.problems)
        if (is_listed(target, entry, blocking))
            VEC_PUSH(cause_status(entry->problem.cause) == USE_FAILS ? &fit.blockers
                                                                     : &fit.unchecked,
                     (Blocker){entry->problem, ranges_of(versions, entry->releases)});
    AUTO_FREE bool *fails = memory_zeroed(versions.count, sizeof(bool));
    AUTO_FREE bool *works = memory_zeroed(versions.count, sizeof(bool));
    for (Stage stage = STAGE_IMPORT; stage < STAGE_COUNT; stage++) {
        for (size_t i = 0; i < versions.count; i++)
            works[i] = !is_blocked(&target->usage, i, stage);
        fit.works_up_to[stage] = ranges_of(versions, works);
    }
    for (size_t i = 0; i < versions.count; i++) {
        fails[i] = is_blocked(&target->usage, i, target->last_stage);
        works[i] = !fails[i];
    }
    fit.works = ranges_of(versions, works);
    fit.fails = ranges_of(versions, fails);
    fit.specifier = specifier_of(versions, works);
    check_requirements(requirements, history, fails, &fit);
    return fit;
}

/* SIZE_MAX if the history lacks it. */
static size_t index_of(const History *history, Str version) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; version && i < history->versions.count; i++) {
        Str stored = history->versions.items[i];
        if (stored == version ||
            (found == SIZE_MAX && version_compare_loosely(stored, version) == 0))
            found = i;
    }
    return found;
}

static bool is_selected(const History *history, Selection selection) {
    return (!selection.package || history->package == selection.package) &&
           (!selection.variant || !history->variant || history->variant == selection.variant);
}

/* `asked` is how the user wrote the selection, for an error. */
static Error *add_targets(Selection selection, Str asked, Companions *companions,
                          TargetVec *targets) {
    bool is_found = false;
    FOR_EACH (companion, *companions) {
        size_t index = index_of(companion->history, selection.version);
        if (!is_selected(companion->history, selection) || (selection.version && index == SIZE_MAX))
            continue;
        is_found = true;
        if (companion->is_stated && companion->index == index)
            continue;
        VEC_PUSH(targets,
                 (Target){companion->history, selection.version, index, {0}, STAGE_OPTIONAL});
        companion->is_reported = true;
        companion->is_stated = selection.version != NULL;
        companion->index = selection.version ? index : companion->index;
    }
    if (asked && !is_found)
        return error_new("%s is not in the database; 'sigtrail list' shows what is, and 'sigtrail "
                         "track' adds more",
                         asked);
    return NULL;
}

static Error *choose_targets(const CompatRequest *request, Companions *companions,
                             TargetVec *targets) {
    FOR_EACH (against, request->against) {
        Selection named = selection_parse(*against, request->variant);
        if (!*named.package || !named.version || !*named.version)
            return error_new("--against takes PACKAGE@VERSION, not '%s'", *against);
        TRY(add_targets(named, *against, companions, targets));
    }
    Selection selection = {.package = request->package, .variant = request->variant};
    return request->against.count ? NULL
                                  : add_targets(selection, request->package, companions, targets);
}

/* Checks all but `except`. Returns whether any use leads from one package into another. */
static bool check_targets(const ConsumerUses *uses, const Companions *companions,
                          TargetVec *targets, const Target *except) {
    bool reaches_others = false;
    FOR_EACH (target, *targets) {
        if (target == except)
            continue;
        usage_free(&target->usage);
        target->usage = (Usage){0};
        Check check = {
            .history = target->history, .companions = companions, .usage = &target->usage};
        consumer_uses_check(uses, &check);
        reaches_others |= check.reaches_others;
    }
    return reaches_others;
}

/*
 * Moves an assumed companion to its newest release that works, and returns whether it moved. Only
 * one moves at a time: if both of two packages did, neither would show their conflict.
 */
static bool prefer_working(const Target *target, Companions *companions) {
    size_t end = target->history->releases.count;
    while (end && is_blocked(&target->usage, end - 1, target->last_stage))
        end--;
    FOR_EACH (companion, *companions) {
        if (end && companion->history == target->history && !companion->is_stated &&
            companion->index != end - 1) {
            companion->index = end - 1;
            return true;
        }
    }
    return false;
}

Error *compat_run(const CompatRequest *request, Compatibility *result) {
    AUTO(db_close) Db *db = NULL;
    TRY(db_open(request->database, DB_READ, &db));
    AUTO(stored_histories_close) StoredHistories stored = {0};
    TRY(stored_histories_open(db, (Selection){0}, &stored));
    AUTO_VEC Companions companions = {0};
    FOR_EACH (history, stored.histories)
        VEC_PUSH(&companions,
                 (Companion){.history = history, .index = history->releases.count - 1});
    AUTO(targets_free) TargetVec targets = {0};
    TRY(choose_targets(request, &companions, &targets));
    FOR_EACH (target, targets)
        target->last_stage = request->last_stage;
    AUTO(consumer_uses_free) ConsumerUses uses = {.consumer.excluded = request->excluded};
    TRY(consumer_uses_read(&uses, request->paths, &result->gaps));
    AUTO_VEC RequirementVec requirements = {0};
    requirements_read(&uses.consumer, &requirements, &result->gaps);
    FOR_EACH (file, uses.consumer.files)
        result->files += file->kind != CONSUMER_REQUIREMENTS;
    if (check_targets(&uses, &companions, &targets, NULL))
        FOR_EACH (target, targets)
            if (prefer_working(target, &companions))
                check_targets(&uses, &companions, &targets, target);
    AUTO(map_free) Map blocking = blocking_uses(&targets);
    FOR_EACH (target, targets) {
        VEC_PUSH(&result->stored_packages, target->history->package);
        result->against = target->against;
        if (!target->usage.names.count && !target->usage.problems.count)
            continue;
        VEC_PUSH(&result->packages, fit_of(target, &requirements, &blocking));
        TRY(risks_find(db, target->history, &target->usage, target->index, target->last_stage,
                       &VEC_LAST(result->packages)));
    }
    str_sort_unique(&result->stored_packages);
    consumer_uses_list_unstored(&uses, &stored.histories, &result->unstored);
    return stored_histories_failure(&stored);
}
