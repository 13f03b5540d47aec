#include "db/query/python/events.h"

#include "db/changes.h"
#include "db/lines.h"
#include "signatures/python/spell.h"

typedef struct Gathering {
    Lookup *lookup;
    const Trail *trail;
    Map fetched; /* name -> StoredChangeVec */
    VEC(StoredChangeVec *) lists;
} Gathering;

/* From one release to another. */
typedef struct Step {
    const StoredRelease *old, *new;
    const Sighting *before, *after;
    ChangeVec changes;
} Step;

static void gathering_free(Gathering *gathering) {
    FOR_EACH (list, gathering->lists)
        VEC_FREE(*list);
    VEC_FREE(&gathering->lists);
    map_free(&gathering->fetched);
}

/* Appends the step's stored changes that have this name or owner. */
static void add_stored(Gathering *gathering, const Step *step, Str name, ChangeVec *changes) {
    Lookup *lookup = gathering->lookup;
    StoredChangeVec *list = map_get(&gathering->fetched, name);
    if (!list) {
        list = arena_alloc(&lookup->answer->arena, sizeof *list);
        changes_named(lookup->db, &lookup->catalog, name, gathering->trail->subject.member,
                      &lookup->answer->arena, list);
        map_put(&gathering->fetched, name, list);
        VEC_PUSH(&gathering->lists, list);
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
static void add_names(const Gathering *gathering, const StoredRelease *release,
                      const Sighting *sighting, StrVec *names) {
    const Subject *subject = &gathering->trail->subject;
    const Entity *holder = sighting->holder;
    bool is_field = subject->member && !subject->is_call;
    VEC_PUSH(names, sighting->path);
    if (is_field)
        VEC_PUSH(names, python_parent(sighting->path));
    if (!holder)
        return;
    VEC_PUSH(names, sighting->home);
    VEC_PUSH(names, holder->name);
    if (sighting->member && sighting->member->kind == MEMBER_FIELD)
        return;
    PythonView *view = lookup_python(gathering->lookup, release);
    bool is_constructor = holder->owner && str_equal(python_leaf(holder->name), "__init__");
    const Entity *class = python_class(view, is_constructor ? holder->owner : holder->name);
    if (class && !is_constructor)
        add_class_names(class->name, names);
    if (class && sighting->member && HAS(sighting->member, INHERITED)) {
        StrList lineage = python_lineage(view, class);
        FOR_EACH (ancestor, lineage)
            add_class_names(*ancestor, names);
    }
}

static bool comes_or_goes(const Step *step) {
    return step->before->presence != step->after->presence;
}

typedef struct PresenceKinds {
    ChangeKind added, removed;
} PresenceKinds;

typedef enum Role {
    ROLE_MODULE,
    ROLE_CLASS,
    ROLE_FUNCTION,
    ROLE_METHOD,
    ROLE_VARIABLE,
    ROLE_EXPORT,
    ROLE_ATTRIBUTE,
    ROLE_PARAMETER,
} Role;

static const PresenceKinds presence_kinds[] = {
    [ROLE_MODULE] = {CHANGE_MODULE_ADDED, CHANGE_MODULE_REMOVED},
    [ROLE_CLASS] = {CHANGE_CLASS_ADDED, CHANGE_CLASS_REMOVED},
    [ROLE_FUNCTION] = {CHANGE_FUNCTION_ADDED, CHANGE_FUNCTION_REMOVED},
    [ROLE_METHOD] = {CHANGE_METHOD_ADDED, CHANGE_METHOD_REMOVED},
    [ROLE_VARIABLE] = {CHANGE_VARIABLE_ADDED, CHANGE_VARIABLE_REMOVED},
    [ROLE_EXPORT] = {CHANGE_EXPORT_ADDED, CHANGE_EXPORT_REMOVED},
    [ROLE_ATTRIBUTE] = {CHANGE_ATTRIBUTE_ADDED, CHANGE_ATTRIBUTE_REMOVED},
    [ROLE_PARAMETER] = {CHANGE_PARAMETER_ADDED, CHANGE_PARAMETER_REMOVED},
};

static bool is_presence_kind(ChangeKind kind) {
    for (size_t i = 0; i < COUNT_OF(presence_kinds); i++)
        if (kind == presence_kinds[i].added || kind == presence_kinds[i].removed)
            return true;
    return false;
}

/* Whether the change says that its name came, went or may have gone. */
static bool is_about_a_path(const Change *change) {
    ChangeKind kind = change->kind;
    return !change->member && (is_presence_kind(kind) || kind == CHANGE_MODULE_MOVED ||
                               kind == CHANGE_DEFINITION_MOVED ||
                               kind == CHANGE_DEFINITION_RENAMED || kind == CHANGE_NAME_OBSCURED);
}

static bool is_own_path(const Step *step, Str path) {
    return path == step->before->path || path == step->after->path;
}

/* The field or parameter that the subject is, on either side. */
static Str member_of(const Trail *trail, const Step *step) {
    const Member *member = step->after->member ? step->after->member : step->before->member;
    return member && member->name ? member->name : trail->subject.member;
}

static bool is_about_a_member(const Change *change) {
    ChangeKind kind = change->kind;
    return change->member && (is_presence_kind(kind) || kind == CHANGE_FIELD_REMOVED ||
                              kind == CHANGE_PARAMETER_RENAMED);
}

static bool concerns_member(const Trail *trail, const Step *step, const Change *change) {
    ChangeKind kind = change->kind;
    bool is_about_attribute = kind == CHANGE_ATTRIBUTE_ADDED || kind == CHANGE_ATTRIBUTE_REMOVED ||
                              kind == CHANGE_NAME_OBSCURED || kind == CHANGE_VALUE_CHANGED;
    if (trail->subject.is_call && is_about_attribute)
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
        return false; /* the new name of a renamed one */
    if (member && change->member)
        return concerns_member(trail, step, change);
    if (trail->subject.is_call || (member && !str_equal(python_leaf(change->name), member)))
        return false;
    if (!is_about_a_path(change))
        return true;
    /* That another path to the definition came or went is no news for this one. */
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

/* Of a finding and its folded echo under another path, the one for the subject's path stays. */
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

static void choose_own(Gathering *gathering, Step *step) {
    AUTO_VEC StrVec names = {0};
    AUTO_VEC ChangeVec candidates = {0};
    add_names(gathering, step->old, step->before, &names);
    add_names(gathering, step->new, step->after, &names);
    str_sort_unique(&names);
    FOR_EACH (name, names)
        add_stored(gathering, step, *name, &candidates);
    FOR_EACH (change, candidates)
        if (concerns_subject(gathering->trail, step, change))
            choose(step, change);
}

/* Looks for a function, class or module that took the subject along. */
static bool choose_parent(Gathering *gathering, Step *step) {
    const Sighting *seen = step->before->entity ? step->before : step->after;
    const StoredRelease *other = seen == step->before ? step->new : step->old;
    PythonView *view = lookup_python(gathering->lookup, other);
    Str path = gathering->trail->subject.is_call ? seen->path : python_parent(seen->path);
    for (; path && python_resolve(view, path).reach == REACH_ABSENT; path = python_parent(path)) {
        AUTO_VEC ChangeVec candidates = {0};
        add_stored(gathering, step, path, &candidates);
        FOR_EACH (change, candidates) {
            if (is_about_a_path(change) && (change->name == path || seen == step->after)) {
                VEC_PUSH(&step->changes, *change);
                return true;
            }
        }
    }
    return false;
}

static Role role_of(const Sighting *seen) {
    const Entity *entity = seen->entity;
    if (seen->member)
        return seen->member->kind == MEMBER_PARAMETER ? ROLE_PARAMETER : ROLE_ATTRIBUTE;
    switch (entity->kind) {
    case ENTITY_MODULE:
        return entity->name == seen->path ? ROLE_MODULE : ROLE_EXPORT;
    case ENTITY_CLASS:
        return ROLE_CLASS;
    case ENTITY_FUNCTION:
        return HAS(entity, PROPERTY) ? ROLE_ATTRIBUTE : entity->owner ? ROLE_METHOD : ROLE_FUNCTION;
    case ENTITY_ALIAS:
        return ROLE_EXPORT;
    default:
        return ROLE_VARIABLE;
    }
}

/* Inheritance and incidental imports come and go without a finding of their own. */
static Change derive_change(const Gathering *gathering, const Step *step) {
    bool comes = step->after->entity != NULL;
    const Sighting *seen = comes ? step->after : step->before;
    const Member *member = seen->member;
    bool is_field = member && member->kind == MEMBER_FIELD;
    PresenceKinds kinds = presence_kinds[role_of(seen)];
    Change change = {
        .kind = comes ? kinds.added : kinds.removed,
        .impact = comes ? IMPACT_NONE : IMPACT_SOURCE,
        .space = SPACE_PYTHON,
        .is_public = gathering->trail->is_public,
        .name = is_field ? python_parent(seen->path) : seen->path,
        .member = member ? member->name : NULL,
        .file = seen->holder->file,
        .line =
            lines_find(gathering->lookup->db, (comes ? step->new : step->old)->id, seen->holder),
    };
    *(comes ? &change.after : &change.before) =
        member ? spell_python_member(member, true) : spell_python_entity(seen->entity, false);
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
    return (Step){releases->items[old],
                  releases->items[new],
                  &trail->sightings[old],
                  &trail->sightings[new],
                  {0}};
}

static void publish(Step *step, EventVec *events) {
    VEC_SORT(&step->changes, change_compare);
    FOR_EACH (change, step->changes)
        VEC_PUSH(events, event_between(*change, step->old, step->new));
    VEC_FREE(&step->changes);
}

/* Returns whether the stored changes tell of the subject's coming or going. */
static bool gather_step(Gathering *gathering, Step *step) {
    if (!step->before->entity && !step->after->entity)
        return false;
    choose_own(gathering, step);
    bool is_explained = explains_presence(gathering->trail, step);
    if (!is_explained && (comes_or_goes(step) || step->before->path != step->after->path))
        return choose_parent(gathering, step);
    return is_explained && comes_or_goes(step);
}

void python_events(Lookup *lookup, const Trail *trail, EventVec *events) {
    AUTO(gathering_free) Gathering gathering = {.lookup = lookup, .trail = trail};
    const size_t none = SIZE_MAX;
    size_t previous = none, known = none; /* the last releases with Python, and that could tell */
    bool is_explained = false;
    for (size_t i = 0; i < trail->history->releases.count; i++) {
        if (!release_has(trail->history->releases.items[i], EVIDENCE_PYTHON))
            continue;
        if (previous != none) {
            Step step = step_between(trail, previous, i);
            is_explained |= gather_step(&gathering, &step);
            publish(&step, events);
        }
        previous = i;
        if (trail->sightings[i].presence == PRESENCE_UNKNOWN)
            continue;
        Step step = step_between(trail, known == none ? i : known, i);
        if (comes_or_goes(&step) && !is_explained)
            VEC_PUSH(events, event_between(derive_change(&gathering, &step), step.old, step.new));
        known = i;
        is_explained = false;
    }
}
