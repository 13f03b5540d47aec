#include "db/history/python/states.h"

#include "db/history/python/paths.h"
#include "signatures/resolve/python_calls.h"

/* The class that a path such as "Class.name" goes through; else NULL. */
static const Entity *class_before_leaf(PythonView *view, Str path) {
    Str parent = python_parent(path);
    Resolution found = parent ? python_resolve(view, parent) : (Resolution){0};
    bool is_class =
        found.reach == REACH_FOUND && !found.field && found.entity->kind == ENTITY_CLASS;
    return is_class ? found.entity : NULL;
}

/* A placeholder entity for a definition in another package. */
static const Entity *external_alias(Lookup *lookup, Str path, Str target) {
    Entity alias = {.space = SPACE_PYTHON, .kind = ENTITY_ALIAS, .name = path, .target = target};
    return arena_copy(&lookup->answer->arena, &alias, sizeof alias);
}

static NameState state_of_path(Lookup *lookup, PythonView *view, Str path) {
    Resolution found = python_resolve(view, path);
    const Entity *class = class_before_leaf(view, path);
    if (class && str_equal(python_leaf(path), "__init__")) {
        AUTO_VEC MemberVec parameters = {0}; /* a dataclass has a generated __init__ */
        const Entity *constructor = python_parameters(view, class, &parameters);
        if (constructor)
            found = (Resolution){.reach = REACH_FOUND, .entity = constructor};
    }
    NameState state = {.presence = reach_presence(found.reach), .path = path};
    if (state.presence != PRESENCE_PRESENT)
        return state;
    state.entity = state.holder =
        found.reach == REACH_FOUND ? found.entity : external_alias(lookup, path, found.external);
    state.member = found.field;
    if (class || found.field)
        state.home = python_join((class ? class : found.entity)->name,
                                 class ? python_leaf(path) : found.field->name);
    else
        state.home =
            found.reach == REACH_EXTERNAL && found.external ? found.external : state.entity->name;
    return state;
}

NameState python_state(Lookup *lookup, const StoredRelease *release, Subject subject) {
    if (!release_has(release, EVIDENCE_PYTHON))
        return (NameState){.presence = PRESENCE_UNKNOWN, .path = subject.name};
    PythonView *view = lookup_python(lookup, release);
    NameState state = state_of_path(lookup, view, subject.name);
    if (!subject.member || !state.entity)
        return state;
    const Entity *callable = state.entity;
    if (str_equal(python_leaf(subject.name), "__init__")) {
        const Entity *class = class_before_leaf(view, subject.name);
        callable = class ? class : callable;
    }
    bool has_signature =
        !state.member && (callable->kind == ENTITY_FUNCTION || callable->kind == ENTITY_CLASS);
    state.member = NULL;
    if (has_signature) {
        ParameterLookup found =
            python_find_parameter(view, callable, subject.member, &lookup->answer->arena);
        state.presence = found.presence;
        state.holder = found.declarer ? found.declarer : state.holder;
        state.member = found.parameter;
    } else {
        state.presence = callable->kind == ENTITY_MODULE ? PRESENCE_ABSENT : PRESENCE_UNKNOWN;
    }
    if (state.presence != PRESENCE_PRESENT)
        state.entity = NULL;
    return state;
}

Trail python_trail_new(Lookup *lookup, const CatalogHistory *history, Subject subject) {
    return (Trail){
        .subject = subject,
        .history = history,
        .namespace = space_namespaces[SPACE_PYTHON],
        .states = arena_alloc(&lookup->answer->arena, history->releases.count * sizeof(NameState)),
    };
}

static bool is_offered(Lookup *lookup, const StoredRelease *release, Str path) {
    return python_path_is_public(lookup, release, path) &&
           !python_resolve(lookup_python(lookup, release), path).incidental;
}

bool python_trail_finish(Lookup *lookup, Trail *trail) {
    const NameState *latest = NULL;
    for (size_t i = 0; i < trail->history->releases.count; i++) {
        if (!trail->states[i].entity)
            continue;
        latest = &trail->states[i];
        trail->latest = i;
        trail->is_public =
            trail->is_public || is_offered(lookup, trail->history->releases.items[i], latest->path);
    }
    Subject *subject = &trail->subject;
    if (latest && latest->member && !subject->member) {
        subject->member = str_intern(python_leaf(subject->name));
        subject->name = python_parent(subject->name);
    }
    return latest;
}

bool python_trail_of_path(Lookup *lookup, const CatalogHistory *history, Subject subject,
                          Trail *trail) {
    *trail = python_trail_new(lookup, history, subject);
    for (size_t i = 0; i < history->releases.count; i++)
        trail->states[i] = python_state(lookup, history->releases.items[i], subject);
    return python_trail_finish(lookup, trail);
}
