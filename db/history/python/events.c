#include "db/history/python/events.h"

#include "db/changes.h"
#include "db/lines.h"
#include "signatures/diff/diff.h"

typedef struct EventSearch {
    Lookup *lookup;
    const Trail *trail;
    Map fetched; /* name -> StoredChangeVec */
    VEC(StoredChangeVec *) lists;
} EventSearch;

/* Two releases, the subject's state in each, and the changes chosen so far. */
typedef struct Step {
    const StoredRelease *old, *new;
    const NameState *before, *after;
    ChangeVec changes;
} Step;

static void event_search_free(EventSearch *search) {
    FOR_EACH (list, search->lists)
        VEC_FREE(*list);
    VEC_FREE(&search->lists);
    map_free(&search->fetched);
}

/* Appends the step's stored changes that have this name or owner. */
static void add_stored(EventSearch *search, const Step *step, Str name, ChangeVec *changes) {
    Lookup *lookup = search->lookup;
    StoredChangeVec *list = map_get(&search->fetched, name);
    if (!list) {
        list = arena_alloc(&lookup->answer->arena, sizeof *list);
        changes_named(lookup->db, lookup->catalog, name, search->trail->subject.member,
                      &lookup->answer->arena, list);
        map_put(&search->fetched, name, list);
        VEC_PUSH(&search->lists, list);
    }
    FOR_EACH (stored, *list)
        if (stored->old == step->old && stored->new == step->new &&
            stored->change.space == SPACE_PYTHON)
            VEC_PUSH(changes, stored->change);
}

static void add_class_names(Str class, StrVec *names) {
    VEC_PUSH(names, class);
    VEC_PUSH(names, python_join(class, "__init__"));
}

/* The names under which a diff may have recorded what happened to the subject. */
static void add_names(const EventSearch *search, const StoredRelease *release,
                      const NameState *state, StrVec *names) {
    const Subject *subject = &search->trail->subject;
    const Entity *holder = state->holder;
    bool is_field = subject->member && !subject->is_call;
    VEC_PUSH(names, state->path);
    if (is_field)
        VEC_PUSH(names, python_parent(state->path));
    if (!holder)
        return;
    VEC_PUSH(names, state->home);
    VEC_PUSH(names, holder->name);
    if (state->member && state->member->kind == MEMBER_FIELD)
        return;
    PythonView *view = lookup_python(search->lookup, release);
    bool is_constructor = holder->owner && str_equal(python_leaf(holder->name), "__init__");
    const Entity *class = python_class(view, is_constructor ? holder->owner : holder->name);
    if (class && !is_constructor)
        add_class_names(class->name, names);
    if (class && state->member && HAS(state->member, INHERITED)) {
        StrList lineage = python_lineage(view, class);
        FOR_EACH (ancestor, lineage)
            add_class_names(*ancestor, names);
    }
}

static bool comes_or_goes(const Step *step) {
    return step->before->presence != step->after->presence;
}

/* Whether the change adds, removes, renames or obscures a whole path. */
static bool is_about_a_path(const Change *change) {
    return !change->member && rules[change->kind].effect != EFFECT_ALTERS;
}

static bool is_own_path(const Step *step, Str path) {
    return path == step->before->path || path == step->after->path;
}

/* The name of the subject's field or parameter, from either side; NULL if it has none. */
static Str member_of(const Trail *trail, const Step *step) {
    const Member *member = step->after->member ? step->after->member : step->before->member;
    return member && member->name ? member->name : trail->subject.member;
}

/* Whether the change says that a field or parameter came or went. */
static bool is_about_a_member(const Change *change) {
    Effect effect = rules[change->kind].effect;
    return change->member && effect != EFFECT_ALTERS && effect != EFFECT_OBSCURES;
}

static bool concerns_member(const Trail *trail, const Step *step, const Change *change) {
    ChangeKind kind = change->kind;
    if (trail->subject.is_call && rule_has(kind, RULE_ON_ATTRIBUTE))
        return false;
    if (comes_or_goes(step) && !is_about_a_member(change) && kind != CHANGE_NAME_OBSCURED)
        return false;
    Str member = member_of(trail, step);
    return change->member == member ||
           (kind == CHANGE_PARAMETER_RENAMED && change->hint.subject == member);
}

static bool concerns_subject(const Trail *trail, const Step *step, const Change *change) {
    Str member = member_of(trail, step);
    if (change->kind == CHANGE_PARAMETER_ADDED && change->folded)
        return false; /* the new name of a renamed parameter */
    if (member && change->member)
        return concerns_member(trail, step, change);
    if (trail->subject.is_call || (member && !str_equal(python_leaf(change->name), member)))
        return false;
    if (!is_about_a_path(change))
        return true;
    /* Another path to the same definition may come or go without affecting this one. */
    bool has_moved = !comes_or_goes(step) && step->before->home != step->after->home;
    if (has_moved && change->kind == CHANGE_EXPORT_ADDED)
        return false;
    return is_own_path(step, change->name) ||
           (!change->folded && (comes_or_goes(step) || step->before->path != step->after->path));
}

static bool is_same_event(const Change *left, const Change *right) {
    return left->kind == right->kind && left->member == right->member &&
           left->before == right->before && left->after == right->after &&
           (left->name == right->name || left->folded || right->folded);
}

/* Adds a change to the step. Of duplicates under several paths, keeps the subject's own path. */
static void choose(Step *step, const Change *change) {
    FOR_EACH (chosen, step->changes) {
        if (!is_same_event(chosen, change))
            continue;
        if (is_own_path(step, change->name) != is_own_path(step, chosen->name)
                ? is_own_path(step, change->name)
                : !change->folded)
            *chosen = *change;
        return;
    }
    VEC_PUSH(&step->changes, *change);
}

static void choose_own(EventSearch *search, Step *step) {
    AUTO_VEC StrVec names = {0};
    AUTO_VEC ChangeVec candidates = {0};
    add_names(search, step->old, step->before, &names);
    add_names(search, step->new, step->after, &names);
    str_sort_unique(&names);
    FOR_EACH (name, names)
        add_stored(search, step, *name, &candidates);
    FOR_EACH (change, candidates)
        if (concerns_subject(search->trail, step, change))
            choose(step, change);
}

/* Looks for the addition or removal of a function, class or module that contains the subject. */
static bool choose_parent(EventSearch *search, Step *step) {
    const NameState *seen = step->before->entity ? step->before : step->after;
    const StoredRelease *other = seen == step->before ? step->new : step->old;
    PythonView *view = lookup_python(search->lookup, other);
    Str path = search->trail->subject.is_call ? seen->path : python_parent(seen->path);
    for (; path && python_resolve(view, path).reach == REACH_ABSENT; path = python_parent(path)) {
        AUTO_VEC ChangeVec candidates = {0};
        add_stored(search, step, path, &candidates);
        FOR_EACH (change, candidates) {
            if (is_about_a_path(change) && (change->name == path || seen == step->after)) {
                VEC_PUSH(&step->changes, *change);
                return true;
            }
        }
    }
    return false;
}

/* Synthesises an addition or removal that is not stored: the diff reports inherited members under
 * their base, and omits most incidental imports. */
static Change ask_diff(const EventSearch *search, const Step *step) {
    bool comes = step->after->entity != NULL;
    const NameState *seen = comes ? step->after : step->before;
    Change change = diff_python_path(seen->path, seen->entity, seen->member, comes);
    change.is_public = search->trail->is_public;
    change.file = seen->holder->file;
    change.line = lines_find(search->lookup->db, (comes ? step->new : step->old)->id, seen->holder);
    return change;
}

static bool explains_presence(const Trail *trail, const Step *step) {
    FOR_EACH (change, step->changes)
        if ((is_about_a_path(change) && change->kind != CHANGE_NAME_OBSCURED) ||
            (is_about_a_member(change) && member_of(trail, step)))
            return true;
    return false;
}

static Step step_between(const Trail *trail, size_t old, size_t new) {
    const ReleaseVec *releases = &trail->history->releases;
    return (Step){
        releases->items[old], releases->items[new], &trail->states[old], &trail->states[new], {0}};
}

static void publish(Step *step, EventVec *events) {
    VEC_SORT(&step->changes, change_compare);
    FOR_EACH (change, step->changes)
        VEC_PUSH(events, event_between(*change, step->old, step->new));
    VEC_FREE(&step->changes);
}

/* Returns whether the stored changes explain the subject's appearance or disappearance. */
static bool gather_step(EventSearch *search, Step *step) {
    if (!step->before->entity && !step->after->entity)
        return false;
    choose_own(search, step);
    bool is_explained = explains_presence(search->trail, step);
    if (!is_explained && (comes_or_goes(step) || step->before->path != step->after->path))
        return choose_parent(search, step);
    return is_explained && comes_or_goes(step);
}

void python_events(Lookup *lookup, const Trail *trail, EventVec *events) {
    AUTO(event_search_free) EventSearch search = {.lookup = lookup, .trail = trail};
    const size_t none = SIZE_MAX;
    /* the last release with Python, and the last with a known presence */
    size_t previous = none, known = none;
    bool is_explained = false;
    for (size_t i = 0; i < trail->history->releases.count; i++) {
        if (!release_has(trail->history->releases.items[i], EVIDENCE_PYTHON))
            continue;
        if (previous != none) {
            Step step = step_between(trail, previous, i);
            is_explained |= gather_step(&search, &step);
            publish(&step, events);
        }
        previous = i;
        if (trail->states[i].presence == PRESENCE_UNKNOWN)
            continue;
        Step step = step_between(trail, known == none ? i : known, i);
        if (comes_or_goes(&step) && !is_explained)
            VEC_PUSH(events, event_between(ask_diff(&search, &step), step.old, step.new));
        known = i;
        is_explained = false;
    }
}
