#include "workflows/upgrade/uses.h"

#include "packages/metadata.h"
#include "signatures/model/python/path.h"
#include "signatures/resolve/c_lookup.h"
#include "signatures/resolve/loader.h"
#include "support/path.h"
#include "workflows/compat/risks.h"

#include <string.h>

typedef struct Found {
    ChangedPackage *package;
    AffectedUse use;
    bool is_explained; /* by a change of that package */
} Found;

/* One user's check. */
typedef struct Run {
    UseCheck *check;
    User user;
    Map kinds; /* a file's name -> its ConsumerFileKind */
    VEC(Found) found;
    Map counted; /* the places of unchecked and already broken uses */
} Run;

void use_check_open(UseCheck *check) {
    FOR_EACH (package, check->changed) {
        for (Side side = SIDE_OLD; side <= SIDE_NEW; side++)
            package->views[side] = view_of_snapshot(package->sides[side], &package->caches[side]);
        const Release *new = &package->sides[SIDE_NEW]->release;
        package->history = (History){.package = new->package ? new->package : str_intern(""),
                                     .variant = new->variant,
                                     .releases = {package->views, 2, 2}};
        package->causes = (CauseIndex){&package->result->diff, .old = &package->views[SIDE_OLD]};
        VEC_PUSH(&check->companions, (Companion){&package->history, SIDE_NEW, .is_stated = true,
                                                 .is_reported = true, .is_in_step = true});
    }
}

static Space space_of(const Run *run, const Problem *problem) {
    ConsumerFileKind kind = (ConsumerFileKind)map_number(&run->kinds, problem->file);
    if (problem->cause == CAUSE_GPU_DROPPED || problem->cause == CAUSE_GPU_TOO_NEW)
        return SPACE_GPU;
    return kind <= CONSUMER_CYTHON   ? SPACE_PYTHON
           : kind == CONSUMER_BINARY ? SPACE_SYMBOL
                                     : SPACE_SOURCE;
}

static bool offers(const ReleaseView *release, const Problem *problem, Space space) {
    if (problem->cause == CAUSE_HEADER_MISSING)
        return view_first(release, SPACE_HEADER, problem->name) != NULL;
    if (space == SPACE_SYMBOL)
        return loader_find_library(release, problem->name) &&
               !loader_check_library(release, problem->name, NULL).cause;
    CReference reference = {.name = problem->name, .arguments = ANY_ARITY};
    return space == SPACE_SOURCE && c_look_up(release, reference, NULL).entity;
}

/* Python's resolver follows a name into another package by itself. */
static bool has_moved(const Run *run, const ChangedPackage *from, const Problem *problem) {
    Space space = space_of(run, problem);
    if (problem->cause != CAUSE_HEADER_MISSING && problem->cause != CAUSE_NAME_MISSING)
        return false;
    FOR_EACH (other, run->check->changed)
        if (other != from && offers(&other->views[SIDE_NEW], problem, space) &&
            !offers(&other->views[SIDE_OLD], problem, space))
            return true;
    return false;
}

/* Two packages may ship one module, and only one of them goes. Of a pin, only the name is known. */
static bool stays_installed(const Run *run, const Problem *problem) {
    if (problem->cause != CAUSE_MODULE_MISSING)
        return false;
    AUTO(text_free) Text path = {0};
    for (const char *at = problem->name; *at; at++)
        text_add_n(&path, *at == '.' ? "/" : at, 1);
    Str module = str_format("%s.py", path.bytes), folder = text_intern(&path);
    FOR_EACH (package, run->check->unchanged) {
        if (!(*package)->root && pypi_same_name((*package)->package, python_top(problem->name)))
            return true;
        Str site = (*package)->site ? (*package)->site : (*package)->root;
        FOR_EACH (file, (*package)->files) {
            const char *name = path_below(path_join((*package)->root, *file), site);
            if (name && (str_equal(name, module) || path_below(name, folder)))
                return true;
        }
    }
    return false;
}

static Str place_of(const Problem *problem) {
    return str_format("%s\n%u\n%s", problem->file, problem->line, problem->name);
}

static void add_found(Run *run, ChangedPackage *package, AffectedUse use, bool needs_cause) {
    use.user = run->user.package ? run->user.package->package : NULL;
    use.problem.through = NULL;
    bool is_explained =
        !needs_cause || cause_find(&package->causes, &use, space_of(run, &use.problem));
    VEC_PUSH(&run->found, (Found){package, use, is_explained});
}

/* A Python name that neither side has is missing on both. In C it may be another library's. */
static bool fails(const Run *run, const Problem *problem) {
    return cause_status(problem->cause) == USE_FAILS ||
           (problem->cause == CAUSE_NEVER_SEEN && space_of(run, problem) == SPACE_PYTHON);
}

/* A use that surely worked is no longer sure to, and a change says why. */
static bool add_if_explained(Run *run, ChangedPackage *package, const Problem *problem) {
    AffectedUse use = {.problem = *problem, .effect = USE_EFFECT_UNDECIDED};
    bool is_explained =
        cause_find(&package->causes, &use, space_of(run, problem)) && use.change.impact;
    if (is_explained)
        add_found(run, package, use, false);
    return is_explained;
}

/* `before` is the problem of the same use with the old releases, or NULL. */
static void weigh_problem(Run *run, ChangedPackage *package, const Problem *problem,
                          const Problem *before) {
    PackageUpgrade *result = package->result;
    bool failed = before && fails(run, before);
    if (cause_status(problem->cause) == USE_FAILS && !failed) {
        if (!has_moved(run, package, problem) && !stays_installed(run, problem))
            add_found(run, package, (AffectedUse){.problem = *problem}, true);
        return;
    }
    if (run->user.package || problem->cause == CAUSE_OTHER_RELEASE ||
        (result->status == PACKAGE_REMOVED && (before || problem->cause == CAUSE_NO_EVIDENCE)) ||
        !map_add(&run->counted, place_of(problem)))
        return;
    if (failed && fails(run, problem))
        VEC_PUSH(&result->already_broken, (AffectedUse){*problem, .effect = USE_EFFECT_FAILED});
    else if (before || !add_if_explained(run, package, problem))
        VEC_PUSH(&result->unchecked, (AffectedUse){*problem, .effect = USE_EFFECT_UNCHECKED});
}

static void weigh_problems(Run *run, ChangedPackage *package, const Usage *usage) {
    AUTO(map_free) Map before = {0};
    FOR_EACH (entry, usage->problems) {
        Str place = place_of(&entry->problem);
        if (entry->releases[SIDE_OLD] && (!map_has(&before, place) || fails(run, &entry->problem)))
            map_put(&before, place, &entry->problem);
    }
    FOR_EACH (entry, usage->problems)
        if (entry->releases[SIDE_NEW] && entry->problem.stage <= run->user.last_stage)
            weigh_problem(run, package, &entry->problem,
                          map_get(&before, place_of(&entry->problem)));
}

/* Source is built again, so a layout is nothing to it; but the type of a field may be. */
static bool endangers(const Change *change, const UsedName *use) {
    if (use->kind != CONSUMER_C)
        return risk_is_undecided(change, use->kind);
    if (change->kind == CHANGE_FIELD_RETYPED)
        return change->impact && (use->member ? use->member == change->member : change->is_public);
    return use->name == change->name && !rule_has(change->kind, RULE_ON_FIELD) &&
           risk_is_undecided(change, use->kind);
}

static Problem problem_at(const UsedName *use) {
    return (Problem){.name = use->name, .file = use->file, .line = use->line, .stage = use->stage};
}

/* Of another package only the binaries count, and only if they were not built again. */
static bool is_weighed(const Run *run, const UsedName *use) {
    const PackageUpgrade *user = run->user.package;
    return use->works[SIDE_OLD] && use->works[SIDE_NEW] && use->stage <= run->user.last_stage &&
           (!user || (use->kind == CONSUMER_BINARY && user->status == PACKAGE_UNCHANGED));
}

/* The name may be used on an object whose type is not known. */
static void note_untraced(Run *run, PackageUpgrade *result, const Usage *usage,
                          const Change *change) {
    AUTO_VEC UsedNameRefs touched = {0};
    if (!run->user.package && change->impact & IMPACT_SOURCE && change->is_public)
        usage_maybe_touched_by(usage, change, &touched);
    if (!touched.count || !is_weighed(run, touched.items[0]))
        return;
    Problem problem = problem_at(touched.items[0]);
    problem.cause = CAUSE_NOT_FOLLOWED;
    problem.name =
        change->member ? str_format("%s (%s)", change->name, change->member) : change->name;
    problem.subject = str_intern("an object that may be of this type");
    if (map_add(&run->counted, problem.name))
        VEC_PUSH(&result->unchecked, (AffectedUse){problem, .effect = USE_EFFECT_UNCHECKED});
}

static void weigh_changes(Run *run, ChangedPackage *package, const Usage *usage) {
    AUTO_VEC UsedNameRefs touched = {0};
    AUTO(map_free) Map decided = {0};
    FOR_EACH (found, run->found)
        map_add(&decided, change_id(&found->use.change));
    FOR_EACH (change, package->result->diff.changes) {
        if (!change->impact)
            continue;
        touched.count = 0;
        usage_touched_by(usage, change, &touched);
        usage_touched_through_base(usage, change, &touched);
        AffectedUse affected = {.effect = USE_EFFECT_UNDECIDED};
        cause_set(&affected, change);
        FOR_EACH (use, touched) {
            affected.problem = problem_at(*use);
            if (is_weighed(run, *use) && endangers(change, *use) &&
                map_add(&decided, change_id(&affected.change)))
                add_found(run, package, affected, false);
        }
        if (!touched.count && !map_has(&decided, change_id(&affected.change)))
            note_untraced(run, package->result, usage, change);
    }
}

static void check_package(Run *run, ChangedPackage *package) {
    AUTO(usage_free) Usage usage = {0};
    consumer_uses_check(run->user.uses, &(Check){.history = &package->history,
                                                 .companions = &run->check->companions,
                                                 .usage = &usage});
    bool is_own = !run->user.package;
    package->used_evidence |= is_own ? evidence_for_kinds(usage.kinds) : 0;
    weigh_problems(run, package, &usage);
    FOR_EACH (shifted, usage.shifts)
        if (is_own && !shifted->is_backwards && shifted->use.stage <= run->user.last_stage)
            add_found(run, package,
                      (AffectedUse){shifted->use, USE_EFFECT_SHIFTS, .shift = shifted->shift},
                      true);
    if (usage.names.count && (is_own || usage.first_library))
        weigh_changes(run, package, &usage);
}

/* A use that spans two packages is listed once, under the one whose change explains it. */
static void hand_out(const Run *run) {
    AUTO(map_free) Map places = {0};
    for (int is_explained = 1; is_explained >= 0; is_explained--) {
        FOR_EACH (found, run->found) {
            const AffectedUse *use = &found->use;
            if (found->is_explained == is_explained &&
                (use->effect == USE_EFFECT_UNDECIDED || map_add(&places, place_of(&use->problem))))
                VEC_PUSH(&found->package->result->uses, *use);
        }
    }
}

void use_check_run(UseCheck *check, User user) {
    Run run = {.check = check, .user = user};
    FOR_EACH (file, user.uses->consumer.files)
        if (file->kind != CONSUMER_REQUIREMENTS)
            *map_counter(&run.kinds, file->name) = file->kind;
    FOR_EACH (package, check->changed)
        if (package->result != user.package && package->result->status != PACKAGE_ADDED)
            check_package(&run, package);
    hand_out(&run);
    map_free(&run.kinds);
    map_free(&run.counted);
    VEC_FREE(&run.found);
}

void use_check_list_others(const UseCheck *check, const ConsumerUses *uses, StrVec *needs) {
    AUTO_VEC HistoryVec histories = {0};
    FOR_EACH (package, check->changed)
        VEC_PUSH(&histories, package->history);
    consumer_uses_list_unstored(uses, &histories, needs);
}

void use_check_free(UseCheck *check) {
    FOR_EACH (package, check->changed) {
        view_cache_free(&package->caches[SIDE_OLD]);
        view_cache_free(&package->caches[SIDE_NEW]);
        cause_index_free(&package->causes);
    }
    VEC_FREE(&check->changed);
    VEC_FREE(&check->unchanged);
    VEC_FREE(&check->companions);
}
