#include "db/query/trail.h"

#include "db/query/overloads.h"
#include "signatures/gpu_target.h"
#include "signatures/operator.h"

#include <string.h>

/* In the order of matches. Within a namespace, an earlier space outranks a later one. */
static const Space searched_spaces[] = {SPACE_SOURCE,          SPACE_DEBUG,  SPACE_OPERATOR,
                                        SPACE_BINARY_OPERATOR, SPACE_GPU,    SPACE_SYMBOL,
                                        SPACE_HEADER,          SPACE_LIBRARY};

static bool has_member(const Entity *holder, Str name) {
    return entity_member(holder, MEMBER_FIELD, name) ||
           entity_member(holder, MEMBER_PARAMETER, name);
}

static bool is_named_by(const Entity *entity, const Subject *subject) {
    bool is_field_type = HAS(entity, ANONYMOUS) && strchr(entity->name, '.');
    if (is_field_type && !subject->member)
        return false; /* "parent.field" means the field */
    if (subject->node && (entity->space != SPACE_SYMBOL || entity->value != subject->node))
        return false;
    if (subject->signature && !is_overload(entity, subject->signature))
        return false;
    return !subject->tag_only || entity_is_tag(entity);
}

/* As in "aten::add.Tensor". */
static bool is_overload_named(const Entity *entity, const Subject *subject) {
    return space_has_operators(entity->space) && !subject->is_call &&
           entity->scope == subject->member;
}

/* The mangled names that a qualified name ever has. */
static StrList symbols_of(Lookup *lookup, Space space, const Subject *subject) {
    return space == SPACE_SYMBOL && !subject->member ? lookup_children(lookup, subject->name)
                                                     : (StrList){0};
}

void subject_entities(Lookup *lookup, const StoredRelease *release, Space space,
                      const Subject *subject, EntityRefs *found) {
    AUTO_VEC EntityRefs named = {0};
    lookup_named(lookup, release, space, subject->name, &named);
    StrList symbols = symbols_of(lookup, space, subject);
    FOR_EACH (symbol, symbols)
        if (is_mangled(*symbol))
            lookup_named(lookup, release, space, *symbol, &named);
    FOR_EACH (entity, named)
        if (is_named_by(*entity, subject) &&
            (!subject->member || is_overload_named(*entity, subject) ||
             has_member(lookup_resolve(lookup, release, *entity), subject->member)))
            VEC_PUSH(found, *entity);
}

/* The preprocessor comes first, so a macro hides whatever else has its name. */
static bool outranks(const Entity *entity, const Entity *other) {
    if (HAS(entity, PRIVATE) != HAS(other, PRIVATE))
        return HAS(other, PRIVATE);
    if (entity->space == SPACE_SYMBOL && entity->target)
        return mangled_role(entity->name) < (other->target ? mangled_role(other->name) : 0);
    return entity->kind == ENTITY_MACRO && entity->target != entity->name;
}

static Sighting sight(Lookup *lookup, const StoredRelease *release, Space space,
                      const Subject *subject) {
    AUTO_VEC EntityRefs found = {0};
    subject_entities(lookup, release, space, subject, &found);
    const Entity *best = NULL;
    FOR_EACH (entity, found)
        if (!best || outranks(*entity, best))
            best = *entity;
    if (!best)
        return (Sighting){.presence = PRESENCE_UNKNOWN};
    return (Sighting){.presence = PRESENCE_PRESENT,
                      .entity = best,
                      .holder = lookup_resolve(lookup, release, best)};
}

static bool is_unreadable(const Entity *entity) {
    return entity && HAS(entity, UNREADABLE);
}

/* Whether a release could hide what another has as `elsewhere`, though it has that evidence. */
static bool may_hide(Lookup *lookup, const StoredRelease *release, const Entity *elsewhere) {
    const Entity *here =
        lookup_find(lookup, release, elsewhere->space, elsewhere->name, elsewhere->scope);
    if (here)
        return is_unreadable(lookup_resolve(lookup, release, here));
    if (elsewhere->space == SPACE_BINARY_OPERATOR)
        return true; /* the linker drops a string that ends another */
    if (elsewhere->space == SPACE_OPERATOR) {
        Str home = operator_namespace(elsewhere->name);
        return !home || !lookup_find(lookup, release, SPACE_OPERATOR, home, module_scope());
    }
    if (elsewhere->space == SPACE_GPU &&
        lookup_find(lookup, release, SPACE_GPU, gpu_unknown_target(), elsewhere->scope))
        return true;
    if ((elsewhere->space == SPACE_SYMBOL || elsewhere->space == SPACE_GPU) && elsewhere->owner)
        return is_unreadable(lookup_find(lookup, release, SPACE_LIBRARY, elsewhere->owner, NULL));
    if (elsewhere->space == SPACE_DEBUG && !entity_is_tag(elsewhere)) {
        AUTO_VEC EntityRefs symbols = {0}; /* still exported, from a part without debug info */
        lookup_named(lookup, release, SPACE_SYMBOL, entity_symbol(elsewhere), &symbols);
        return symbols.count > 0;
    }
    if (elsewhere->space != SPACE_SOURCE || !elsewhere->file)
        return false;
    const Entity *header = lookup_find(lookup, release, SPACE_HEADER, elsewhere->file, NULL);
    return header &&
           (HAS(header, UNREADABLE) || entity_member(header, MEMBER_DOUBT, elsewhere->name));
}

/* Settles what is still unknown, if the space ever has the subject. */
static void consult_space(Lookup *lookup, Space space, Trail *trail) {
    const ReleaseVec *releases = &trail->history->releases;
    AUTO_FREE Sighting *seen = memory_zeroed(releases->count, sizeof *seen);
    const Entity *nearest = NULL;
    for (size_t i = 0; i < releases->count; i++) {
        seen[i] = sight(lookup, releases->items[i], space, &trail->subject);
        nearest = nearest ? nearest : seen[i].entity;
    }
    if (nearest && !trail->sightings) {
        trail->sightings = arena_alloc(&lookup->answer->arena, releases->count * sizeof(Sighting));
        for (size_t i = 0; i < releases->count; i++)
            trail->sightings[i].presence = PRESENCE_UNKNOWN;
    }
    for (size_t i = 0; nearest && i < releases->count; i++) {
        if (seen[i].entity)
            nearest = seen[i].entity;
        else if (release_has(releases->items[i], space_evidence[space]) &&
                 !may_hide(lookup, releases->items[i], nearest))
            seen[i].presence = PRESENCE_ABSENT;
        if (trail->sightings[i].presence == PRESENCE_UNKNOWN)
            trail->sightings[i] = seen[i];
    }
}

static void follow_history(Lookup *lookup, Subject subject, const History *history,
                           TrailVec *trails) {
    for (size_t at = 0; at < COUNT_OF(searched_spaces);) {
        Trail trail = {subject, history, space_namespaces[searched_spaces[at]], NULL, 0, false};
        for (; at < COUNT_OF(searched_spaces) &&
               str_equal(space_namespaces[searched_spaces[at]], trail.namespace);
             at++)
            if (lookup_knows(lookup, searched_spaces[at], subject.name) ||
                symbols_of(lookup, searched_spaces[at], &subject).count)
                consult_space(lookup, searched_spaces[at], &trail);
        if (!trail.sightings)
            continue;
        for (size_t i = 0; i < history->releases.count; i++) {
            if (trail.sightings[i].entity) {
                trail.latest = i;
                trail.is_public |= !HAS(trail.sightings[i].entity, PRIVATE);
            }
        }
        VEC_PUSH(trails, trail);
    }
}

void trails_follow(Lookup *lookup, Subject subject, TrailVec *trails) {
    FOR_EACH (history, lookup->catalog.histories)
        if (lookup_covers(lookup, history))
            follow_history(lookup, subject, history, trails);
}

void trails_prefer_public(Lookup *lookup, const TrailVec *found, TrailVec *trails) {
    bool hide_private = false;
    FOR_EACH (trail, *found)
        hide_private |= !lookup->query->with_private && trail->is_public;
    FOR_EACH (trail, *found) {
        if (hide_private && !trail->is_public)
            lookup->answer->hidden++;
        else
            VEC_PUSH(trails, *trail);
    }
}

static MemberKind member_kind_of(const Trail *trail) {
    if (is_overload_named(trail->sightings[trail->latest].entity, &trail->subject))
        return MEMBER_FIELD;
    EntityKind holder = trail->sightings[trail->latest].holder->kind;
    bool is_called = trail_is_python(trail) ? trail->subject.is_call
                                            : holder == ENTITY_FUNCTION || holder == ENTITY_MACRO;
    return is_called ? MEMBER_PARAMETER : MEMBER_FIELD;
}

Str trail_spelling(const Trail *trail) {
    return spell_subject(trail->subject.name, trail->subject.member, member_kind_of(trail));
}

Match trail_match(const Trail *trail) {
    const Subject *subject = &trail->subject;
    const Sighting *latest = &trail->sightings[trail->latest];
    Match match = {
        .package = trail->history->package,
        .variant = trail->history->variant,
        .namespace = trail->namespace,
        .name = subject->node ? str_format("%s@%s", subject->name, subject->node) : subject->name,
        .member = subject->member,
        .member_kind = member_kind_of(trail),
        .kind = subject->member && !trail_is_python(trail) ? latest->holder->kind
                                                           : latest->entity->kind,
        .is_public = trail->is_public,
    };
    for (size_t i = 0; i < trail->history->releases.count; i++) {
        Str version = release_version(trail->history->releases.items[i]);
        Presence presence = trail->sightings[i].presence;
        if (match.periods.count && VEC_LAST(match.periods).presence == presence)
            VEC_LAST(match.periods).last = version;
        else
            VEC_PUSH(&match.periods, (Period){presence, version, version});
    }
    return match;
}
