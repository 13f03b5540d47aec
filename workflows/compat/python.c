/* Traces Python source with each release, then weighs each failure by the other releases. */
#include "consumers/python/trace.h"
#include "workflows/compat/checkers.h"

#include <stdlib.h>
#include <string.h>

typedef struct PythonConsumer {
    Program program;
    Map leads; /* a companion's release -> the set of packages that its names lead the code into */
    VEC(Map *) all_leads;
} PythonConsumer;

typedef struct FailedUse {
    size_t release;
    PythonUse use;
} FailedUse;

typedef enum PathTest { HAS_MODULE, HAS_NAME, HAS_PRIVATE_STUB, PATH_TEST_COUNT } PathTest;

/* The traces of one history. */
typedef struct Traces {
    Check *check;
    Map own_tops; /* the top-level modules that the package has and the code imports */
    Map tops;     /* those, and the ones of packages that lead into it */
    Map worked; /* the paths, and the nodes of calls and attributes, that work with some release */
    Map made;   /* the paths that some release makes by code */
    PythonUses previous; /* with the release before */
    Map through;         /* a top-level module of such another package -> its release */
    VEC(FailedUse) failures;
    Map passed[PATH_TEST_COUNT]; /* by path: whether any release passes the test */
    Problem first;               /* the first use, for releases that cannot tell */
} Traces;

static void *read_program(const Consumer *consumer, GapVec *gaps) {
    PythonConsumer *python = memory_zeroed(1, sizeof *python);
    program_read(&python->program, consumer, gaps);
    return python;
}

static void free_program(void *read) {
    PythonConsumer *python = read;
    FOR_EACH (packages, python->all_leads) {
        map_free(*packages);
        free(*packages);
    }
    VEC_FREE(&python->all_leads);
    map_free(&python->leads);
    program_free(&python->program);
    free(python);
}

static bool has_module(PythonView *view, Str path) {
    return view->find(view->source, path, module_scope()) != NULL;
}

static bool has_name(PythonView *view, Str path) {
    return reach_presence(python_resolve(view, path).reach) == PRESENCE_PRESENT;
}

/* Stubs often omit private names, so their absence there proves nothing. */
static bool has_private_stub(PythonView *view, Str path) {
    const Entity *entity = strstr(path, "._") ? python_resolve(view, path).entity : NULL;
    return entity && entity_origin(entity) == ORIGIN_STUB;
}

static bool any_release(const History *history, bool (*has)(PythonView *, Str), Str path) {
    FOR_EACH (release, history->releases)
        if (view_has(release, EVIDENCE_PYTHON) && has(view_python(release), path))
            return true;
    return false;
}

/* A use that fails in many releases asks the same for each of them. */
static bool ever(Traces *traces, PathTest test, Str path) {
    static bool (*const tests[])(PythonView *, Str) = {has_module, has_name, has_private_stub};
    if (!path)
        return false;
    if (!map_has(&traces->passed[test], path))
        *map_counter(&traces->passed[test], path) =
            any_release(traces->check->history, tests[test], path);
    return map_number(&traces->passed[test], path);
}

/* The packages that the code gets into by importing the modules `tops` of a companion. */
static const Map *leads_of(PythonConsumer *python, const Companions *companions,
                           const Companion *companion, const Map *tops) {
    Map *packages = map_get(&python->leads, companion_release(companion));
    if (packages)
        return packages;
    packages = memory_zeroed(1, sizeof *packages);
    VEC_PUSH(&python->all_leads, packages);
    map_put(&python->leads, companion_release(companion), packages);
    AUTO(release_set_free) ReleaseSet set =
        companions_with(companions, companion->history, companion->index);
    AUTO(python_uses_free) PythonUses uses = {0};
    AUTO(map_free) Map untraced = {0};
    python_trace(&python->program, tops, &set, &uses, &untraced);
    FOR_EACH (release, set.releases)
        if (map_has(&set.reached, *release))
            map_add(packages, (*release)->release->package);
    return packages;
}

static void follow_companion(PythonConsumer *python, Traces *traces, const Companion *companion) {
    const ReleaseView *release = companion_release(companion);
    const Check *check = traces->check;
    if (companion->history->package == check->history->package ||
        !view_has(release, EVIDENCE_PYTHON))
        return;
    AUTO(map_free) Map theirs = {0};
    FOR_EACH (top, python->program.tops)
        if (has_module(view_python(release), *top))
            map_add(&theirs, *top);
    if (!theirs.count ||
        !map_has(leads_of(python, check->companions, companion, &theirs), check->history->package))
        return;
    FOR_EACH (top, python->program.tops)
        if (map_has(&theirs, *top) && map_add(&traces->tops, *top))
            map_put(&traces->through, *top, release);
}

static bool is_own_path(const Traces *traces, Str path) {
    return map_has(&traces->own_tops, python_top(path));
}

static UsedName *note_name(Traces *traces, size_t index, const PythonUse *use, Str name) {
    UsedName *used = usage_add_name(traces->check->usage, (UsedName){.name = name,
                                                                     .kind = CONSUMER_PYTHON,
                                                                     .file = use->problem.file,
                                                                     .line = use->problem.line,
                                                                     .stage = use->problem.stage});
    used->works[index] |= !use->problem.cause;
    return used;
}

/* Lets changes to a class, or to an ancestor in this package, touch the use of that class. */
static void note_ancestors(Traces *traces, size_t index, ReleaseSet *set, const PythonUse *use) {
    StrList lineage = python_lineage(release_set_python(set), use->class);
    const UsedName *used = NULL;
    FOR_EACH (ancestor, lineage) {
        if (release_set_owner(set, *ancestor) != set->releases.items[0])
            continue;
        used = used ? used : note_name(traces, index, use, *ancestor);
        usage_add_type(traces->check->usage, *ancestor, used);
    }
}

/* An attribute and a call may be one node, as in getattr(). */
static const void *key_of(const PythonUse *use) {
    return (const char *)use->node + (use->call != NULL);
}

static void note_shift(Traces *traces, size_t index, const PythonUse *old, const PythonUse *new) {
    ShiftedUse shifted = {.use = new->problem, .release = index};
    if (new->call && old->call->has_parameters &&new->call->has_parameters) {
        const BoundCall *call = new->call;
        shifted.shift = python_call_shift(old->call->parameters, call->parameters, &call->arguments,
                                          call->literals);
        Shift back = python_call_shift(call->parameters, old->call->parameters, &call->arguments,
                                       call->literals);
        shifted.is_backwards = !shifted.shift.kind && back.kind == SHIFT_CHOICE;
        shifted.shift = shifted.is_backwards ? back : shifted.shift;
    } else if (new->deprecated && !old->deprecated) {
        shifted.shift = (Shift){.kind = SHIFT_DEPRECATED, .after = new->note};
    }
    if (shifted.shift.kind)
        VEC_PUSH(&traces->check->usage->shifts, shifted);
}

/* Compares each use that works with what it was in the release before, and keeps the uses. */
static void find_shifts(Traces *traces, size_t index, PythonUses *uses) {
    AUTO(map_free) Map before = {0};
    FOR_EACH (use, traces->previous)
        if (!use->problem.cause)
            map_put(&before, key_of(use), use);
    FOR_EACH (use, *uses)
        if (!use->problem.cause &&
            use->provider == &traces->check->history->releases.items[index] &&
            map_has(&before, key_of(use)))
            note_shift(traces, index, map_get(&before, key_of(use)), use);
    python_uses_free(&traces->previous);
    traces->previous = *uses;
}

static void trace_release(const Program *program, Traces *traces, size_t index) {
    Check *check = traces->check;
    const ReleaseView *release = &check->history->releases.items[index];
    AUTO(release_set_free) ReleaseSet set =
        companions_with(check->companions, check->history, index);
    PythonUses uses = {0};
    python_trace(program, &traces->tops, &set, &uses, &check->usage->untraced);
    check->reaches_others |= set.reached.count > 1;
    FOR_EACH (use, uses) {
        Cause cause = use->problem.cause;
        if (use->fails)
            VEC_PUSH(&traces->failures, (FailedUse){index, *use});
        else if (use->provider == release &&
                 (cause == CAUSE_OTHER_PACKAGE || cause == CAUSE_NOT_FOLLOWED ||
                  cause == CAUSE_COMPUTED_NAME))
            usage_add_problem(check->usage, index, use->problem);
        if (use->by_star || cause == CAUSE_NOT_FOLLOWED || cause == CAUSE_IMPORT_FAILS)
            continue;
        bool is_written = is_own_path(traces, use->problem.name);
        if (is_written)
            note_name(traces, index, use, use->problem.name);
        if (use->provider == release)
            note_name(traces, index, use, use->definition);
        if (use->class)
            note_ancestors(traces, index, &set, use);
        if (!traces->first.name && (is_written || use->provider == release))
            traces->first = use->problem;
        if (!cause)
            map_add(&traces->worked, key_of(use));
        if (!cause && !use->call)
            map_add(use->is_made ? &traces->made : &traces->worked, use->problem.name);
    }
    find_shifts(traces, index, &uses);
}

/* Whether some release of the package has what the failed use asks for. */
static bool is_seen(Traces *traces, const PythonUse *use, bool is_ours) {
    Str name = use->problem.name;
    if (use->of_base)
        return is_ours && ever(traces, HAS_NAME, use->definition);
    if (use->call || map_has(&traces->worked, key_of(use)))
        return is_ours || map_has(&traces->worked, key_of(use));
    if (use->problem.cause == CAUSE_MODULE_MISSING)
        return ever(traces, HAS_MODULE, name);
    return map_has(&traces->worked, name) ||
           (is_ours && (ever(traces, HAS_NAME, name) || ever(traces, HAS_NAME, use->definition)));
}

/* For a failure that no release of this package fixes, and that lies in another package. */
static void report_foreign(const Traces *traces, const FailedUse *failure) {
    const PythonUse *use = &failure->use;
    const Companion *blamed = companion_of(traces->check->companions, use->provider);
    if (!is_own_path(traces, use->problem.name) || (blamed && blamed->is_reported))
        return;
    Problem problem = use->problem;
    problem.cause = CAUSE_OTHER_RELEASE;
    problem.subject = NULL;
    problem.through = blamed ? release_title(use->provider) : NULL;
    usage_add_problem(traces->check->usage, failure->release, problem);
}

static void report_failure(Traces *traces, const FailedUse *failure) {
    const History *history = traces->check->history;
    const PythonUse *use = &failure->use;
    Problem problem = use->problem;
    bool is_ours = use->provider == &history->releases.items[failure->release];
    bool seen = is_seen(traces, use, is_ours);
    /* A source tree lacks in every release the modules that its build makes. */
    if (problem.cause == CAUSE_IMPORT_FAILS && !ever(traces, HAS_MODULE, problem.subject))
        return;
    /* Subclasses and other code may add attributes to an instance. */
    if (!seen && use->of_instance && !use->of_new_instance)
        return;
    /* A bare name that no release offers has nothing to do with the package. */
    if (!seen && use->by_star)
        return;
    if (!seen && !is_ours) {
        report_foreign(traces, failure);
        return;
    }
    if (use->call ? use->approximate && !map_has(&traces->worked, key_of(use))
                  : ever(traces, HAS_PRIVATE_STUB, problem.name) ||
                        (use->unlisted && map_has(&traces->made, problem.name)))
        problem.cause = CAUSE_DYNAMIC;
    else if (!seen && !traces->check->absence && problem.cause != CAUSE_DYNAMIC)
        problem.cause = CAUSE_NEVER_SEEN;
    else if (use->doubtful && problem.cause != CAUSE_DYNAMIC)
        problem.cause = CAUSE_UNKNOWN_GUARD;
    const ReleaseView *other = map_get(&traces->through, python_top(problem.name));
    other = other || is_ours ? other : use->provider;
    problem.through = other ? release_title(other) : NULL;
    usage_add_problem(traces->check->usage, failure->release, problem);
}

static void check_program(void *read, Check *check) {
    PythonConsumer *python = read;
    const History *history = check->history;
    Traces traces = {.check = check};
    FOR_EACH (top, python->program.tops)
        if (any_release(history, has_module, *top) && map_add(&traces.own_tops, *top))
            map_add(&traces.tops, *top);
    FOR_EACH (companion, *check->companions)
        follow_companion(python, &traces, companion);
    for (size_t i = 0; traces.tops.count && i < history->releases.count; i++)
        if (view_has(&history->releases.items[i], EVIDENCE_PYTHON))
            trace_release(&python->program, &traces, i);
    FOR_EACH (failure, traces.failures)
        report_failure(&traces, failure);
    traces.first.cause = CAUSE_NO_EVIDENCE;
    for (size_t i = 0; traces.first.name && i < history->releases.count; i++)
        if (!view_has(&history->releases.items[i], EVIDENCE_PYTHON))
            usage_add_problem(check->usage, i, traces.first);
    map_free(&traces.own_tops);
    map_free(&traces.tops);
    map_free(&traces.worked);
    map_free(&traces.made);
    python_uses_free(&traces.previous);
    map_free(&traces.through);
    for (size_t i = 0; i < PATH_TEST_COUNT; i++)
        map_free(&traces.passed[i]);
    VEC_FREE(&traces.failures);
}

static void list_unstored(const void *read, const HistoryVec *histories, StrVec *unstored) {
    const PythonConsumer *python = read;
    FOR_EACH (top, python->program.outside_tops) {
        bool is_stored = false;
        FOR_EACH (history, *histories)
            is_stored = is_stored || any_release(history, has_module, *top);
        if (!is_stored)
            VEC_PUSH(unstored, *top);
    }
}

const Checker python_checker = {read_program, check_program, list_unstored, free_program};
