#include "db/query/python/sighting.h"

#include "db/query/python/paths.h"
#include "signatures/python/calls.h"
#include "signatures/python/known_bases.h"

/* The class that a path such as "Class.name" goes through; else NULL. */
static const Entity *class_before_leaf(PythonView *view, Str path) {
    Str parent = python_parent(path);
    Resolution found = parent ? python_resolve(view, parent) : (Resolution){0};
    bool is_class =
        found.reach == REACH_FOUND && !found.field && found.entity->kind == ENTITY_CLASS;
    return is_class ? found.entity : NULL;
}

/* Stands for what another package defines. */
static const Entity *external_alias(Lookup *lookup, Str path, Str target) {
    Entity alias = {.space = SPACE_PYTHON, .kind = ENTITY_ALIAS, .name = path, .target = target};
    return arena_copy(&lookup->answer->arena, &alias, sizeof alias);
}

static Sighting sight_path(Lookup *lookup, PythonView *view, Str path) {
    Resolution found = python_resolve(view, path);
    const Entity *class = class_before_leaf(view, path);
    if (class && str_equal(python_leaf(path), "__init__")) {
        AUTO_VEC MemberVec parameters = {0}; /* a dataclass has one that nobody wrote */
        const Entity *constructor = python_parameters(view, class, &parameters);
        if (constructor)
            found = (Resolution){.reach = REACH_FOUND, .entity = constructor};
    }
    Sighting sighting = {.path = path};
    if (found.reach == REACH_ABSENT || found.reach == REACH_UNCERTAIN) {
        sighting.presence = found.reach == REACH_ABSENT ? PRESENCE_ABSENT : PRESENCE_UNKNOWN;
        return sighting;
    }
    sighting.presence = PRESENCE_PRESENT;
    sighting.entity = sighting.holder =
        found.reach == REACH_FOUND ? found.entity : external_alias(lookup, path, found.external);
    sighting.member = found.field;
    if (class || found.field)
        sighting.home = python_join((class ? class : found.entity)->name,
                                    class ? python_leaf(path) : found.field->name);
    else
        sighting.home = found.reach == REACH_EXTERNAL && found.external ? found.external
                                                                        : sighting.entity->name;
    return sighting;
}

/* Whether another package's constructor may be the one that takes a class's arguments. */
static bool has_foreign_constructor(PythonView *view, const Entity *callable) {
    const Entity *class = python_class(view, callable->owner ? callable->owner : callable->name);
    StrList lineage = class ? python_lineage(view, class) : (StrList){0};
    FOR_EACH (path, lineage)
        if (!python_class(view, *path) && !known_base_attributes(*path))
            return true;
    return false;
}

static Presence find_parameter(Lookup *lookup, PythonView *view, const Entity *callable, Str name,
                               Sighting *sighting) {
    AUTO_VEC MemberVec parameters = {0};
    const Entity *holder = python_parameters(view, callable, &parameters);
    if (!holder)
        return has_foreign_constructor(view, callable) ? PRESENCE_UNKNOWN : PRESENCE_ABSENT;
    sighting->holder = holder;
    FOR_EACH (parameter, parameters) {
        if (parameter->name == name) {
            sighting->member = arena_copy(&lookup->answer->arena, parameter, sizeof *parameter);
            return PRESENCE_PRESENT;
        }
    }
    const Entity *overload =
        holder->kind == ENTITY_FUNCTION ? python_next_overload(view, holder) : NULL;
    if (overload)
        return find_parameter(lookup, view, overload, name, sighting);
    bool goes_elsewhere =
        parameter_flagged((MemberList){parameters.items, parameters.count}, FLAG(FORWARDED));
    return HAS(holder, UNREADABLE) || (goes_elsewhere && has_foreign_constructor(view, callable))
               ? PRESENCE_UNKNOWN
               : PRESENCE_ABSENT;
}

Sighting python_sight(Lookup *lookup, const StoredRelease *release, Subject subject) {
    if (!release_has(release, EVIDENCE_PYTHON))
        return (Sighting){.presence = PRESENCE_UNKNOWN, .path = subject.name};
    PythonView *view = lookup_python(lookup, release);
    Sighting sighting = sight_path(lookup, view, subject.name);
    if (!subject.member || !sighting.entity)
        return sighting;
    const Entity *callable = sighting.entity;
    if (str_equal(python_leaf(subject.name), "__init__")) {
        const Entity *class = class_before_leaf(view, subject.name);
        callable = class ? class : callable;
    }
    bool has_signature =
        !sighting.member && (callable->kind == ENTITY_FUNCTION || callable->kind == ENTITY_CLASS);
    sighting.member = NULL;
    if (has_signature)
        sighting.presence = find_parameter(lookup, view, callable, subject.member, &sighting);
    else
        sighting.presence = callable->kind == ENTITY_MODULE ? PRESENCE_ABSENT : PRESENCE_UNKNOWN;
    if (sighting.presence != PRESENCE_PRESENT)
        sighting.entity = NULL;
    return sighting;
}

Trail python_trail_new(Lookup *lookup, const History *history, Subject subject) {
    return (Trail){
        .subject = subject,
        .history = history,
        .namespace = space_namespaces[SPACE_PYTHON],
        .sightings =
            arena_alloc(&lookup->answer->arena, history->releases.count * sizeof(Sighting)),
    };
}

static bool is_offered(Lookup *lookup, const StoredRelease *release, Str path) {
    return python_path_is_public(lookup, release, path) &&
           !python_resolve(lookup_python(lookup, release), path).incidental;
}

bool python_trail_finish(Lookup *lookup, Trail *trail) {
    const Sighting *latest = NULL;
    for (size_t i = 0; i < trail->history->releases.count; i++) {
        if (!trail->sightings[i].entity)
            continue;
        latest = &trail->sightings[i];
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

bool python_trail_of_path(Lookup *lookup, const History *history, Subject subject, Trail *trail) {
    *trail = python_trail_new(lookup, history, subject);
    for (size_t i = 0; i < history->releases.count; i++)
        trail->sightings[i] = python_sight(lookup, history->releases.items[i], subject);
    return python_trail_finish(lookup, trail);
}
