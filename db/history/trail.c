#include "db/history/trail.h"

#include "db/history/thin.h"
#include "signatures/model/cxx/demangle.h"
#include "signatures/model/cxx/names.h"
#include "signatures/model/entity.h"
#include "signatures/model/kernel.h"
#include "signatures/model/operator.h"
#include "signatures/resolve/presence.h"
#include "support/text.h"

#include <string.h>

/* Drops spaces, and rewrites "const T" as "T const", as the demangler prints it. */
static Str canonical(const char *text) {
    enum { DEEPEST = 64 };
    AUTO(text_free) Text out = {0};
    uint64_t pending = 0; /* a bit for each bracket depth with a const to emit */
    unsigned depth = 0;
    for (const char *at = text ? text : "";; at++) {
        bool starts_type = !out.length || strchr("<(,", out.bytes[out.length - 1]);
        uint64_t bit = (uint64_t)1 << (depth % DEEPEST);
        if (starts_type && starts_with(at, "const ")) {
            pending |= bit;
            at += strlen("const");
            continue;
        }
        if ((pending & bit) && strchr("*&,>)", *at)) {
            text_add(&out, "const");
            pending &= ~bit;
        }
        if (!*at)
            return text_intern(&out);
        depth += (unsigned)((*at == '<' || *at == '(') - (*at == '>' || *at == ')'));
        if (*at != ' ')
            text_add_char(&out, *at);
    }
}

/* Whether the entity has the signature's parameters and qualifiers. The caller matches the name. */
static bool is_overload(const Entity *entity, const Demangled *signature) {
    Demangled own = {0};
    if (entity->space == SPACE_SYMBOL)
        demangle(entity->name, &own);
    else if (entity->space == SPACE_KERNEL)
        demangle(kernel_symbol(entity), &own);
    else if (entity->kind == ENTITY_FUNCTION && entity->overload)
        own = demangled_from_text(str_format("%s%s", entity->name, entity->overload));
    if (!own.parameters)
        return false;
    bool names_instance = cxx_without_arguments(signature->name) != signature->name;
    Str parameters = str_equal(signature->parameters, "void") ? NULL : signature->parameters;
    if (canonical(own.parameters) == canonical(parameters) &&
        canonical(own.qualifiers) == canonical(signature->qualifiers))
        return !names_instance || ends_with(canonical(own.name), canonical(signature->name));
    /* The declaration may use a typedef for a parameter, so try its symbol too. */
    return entity->space != SPACE_SYMBOL && entity->link_name &&
           is_overload(&(Entity){.space = SPACE_SYMBOL, .name = entity->link_name}, signature);
}

/* Matches are listed in this order. Within a namespace, an earlier space takes precedence. */
static const Space searched_spaces[] = {SPACE_SOURCE,          SPACE_DEBUG,  SPACE_OPERATOR,
                                        SPACE_BINARY_OPERATOR, SPACE_GPU,    SPACE_SYMBOL,
                                        SPACE_KERNEL,          SPACE_HEADER, SPACE_LIBRARY};

static bool has_member(const Entity *holder, Str name) {
    return entity_member(holder, MEMBER_FIELD, name) ||
           entity_member(holder, MEMBER_PARAMETER, name);
}

static bool is_named_by(const Entity *entity, const Subject *subject) {
    bool is_field_type = HAS(entity, ANONYMOUS) && strchr(entity->name, '.');
    if (is_field_type && !subject->member)
        return false; /* "parent.field" means the field */
    if (subject->node && (entity->space != SPACE_SYMBOL || entity->version_node != subject->node))
        return false;
    if (subject->signature && !is_overload(entity, subject->signature))
        return false;
    return !subject->tag_only || entity_is_tag(entity);
}

/* Whether the subject's member names an operator's overload, as in "aten::add.Tensor". */
static bool is_overload_named(const Entity *entity, const Subject *subject) {
    return space_has_operators(entity->space) && !subject->is_call &&
           entity->overload == subject->member;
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

/* Prefers a public entity, then a C++ name's main symbol, then a macro, which hides
 * declarations. */
static bool outranks(const Entity *entity, const Entity *other) {
    if (HAS(entity, PRIVATE) != HAS(other, PRIVATE))
        return HAS(other, PRIVATE);
    if (entity->space == SPACE_SYMBOL && entity->qualified_name)
        return mangled_role(entity->name) < (other->qualified_name ? mangled_role(other->name) : 0);
    return entity->kind == ENTITY_MACRO && entity->target != entity->name;
}

static NameState state_in(Lookup *lookup, const StoredRelease *release, Space space,
                          const Subject *subject) {
    AUTO_VEC EntityRefs found = {0};
    subject_entities(lookup, release, space, subject, &found);
    const Entity *best = NULL;
    FOR_EACH (entity, found)
        if (!best || outranks(*entity, best))
            best = *entity;
    if (!best)
        return (NameState){.presence = PRESENCE_UNKNOWN};
    return (NameState){.presence = PRESENCE_PRESENT,
                       .entity = best,
                       .holder = lookup_resolve(lookup, release, best)};
}

/* Whether the subject is absent from `release` or unknown. `elsewhere` is its entity in another. */
static Presence presence_without(Lookup *lookup, const StoredRelease *release,
                                 const Subject *subject, const Entity *elsewhere) {
    ReleaseView view = lookup_view(lookup, release);
    const Entity *here =
        lookup_find(lookup, release, elsewhere->space, elsewhere->name, elsewhere->scope);
    return here ? presence_of_missing_member(&view, lookup_resolve(lookup, release, here),
                                             subject->member)
                : presence_of_missing(&view, elsewhere);
}

/* Fills in the trail's unknown states from `space`, if that space ever has the subject. */
static void consult_space(Lookup *lookup, Space space, Trail *trail) {
    const ReleaseVec *releases = &trail->history->releases;
    AUTO_FREE NameState *seen = memory_zeroed(releases->count, sizeof *seen);
    const Entity *nearest = NULL;
    for (size_t i = 0; i < releases->count; i++) {
        seen[i] = state_in(lookup, releases->items[i], space, &trail->subject);
        nearest = nearest ? nearest : seen[i].entity;
    }
    if (nearest && !trail->states) {
        trail->states = arena_alloc(&lookup->answer->arena, releases->count * sizeof(NameState));
        for (size_t i = 0; i < releases->count; i++)
            trail->states[i].presence = PRESENCE_UNKNOWN;
    }
    for (size_t i = 0; nearest && i < releases->count; i++) {
        if (seen[i].entity)
            nearest = seen[i].entity;
        else
            seen[i].presence =
                presence_without(lookup, releases->items[i], &trail->subject, nearest);
        if (trail->states[i].presence == PRESENCE_UNKNOWN)
            trail->states[i] = seen[i];
    }
}

static bool is_wanted(const Query *query, Space space) {
    return !query->without_declarations || (space != SPACE_SOURCE && space != SPACE_DEBUG);
}

static void follow_history(Lookup *lookup, Subject subject, const CatalogHistory *history,
                           TrailVec *trails) {
    for (size_t at = 0; at < COUNT_OF(searched_spaces);) {
        Trail trail = {subject, history, space_namespaces[searched_spaces[at]], NULL, 0, false};
        for (; at < COUNT_OF(searched_spaces) &&
               str_equal(space_namespaces[searched_spaces[at]], trail.namespace);
             at++)
            if (is_wanted(lookup->query, searched_spaces[at]) &&
                (lookup_knows(lookup, searched_spaces[at], subject.name) ||
                 symbols_of(lookup, searched_spaces[at], &subject).count))
                consult_space(lookup, searched_spaces[at], &trail);
        if (!trail.states)
            continue;
        for (size_t i = 0; i < history->releases.count; i++) {
            if (trail.states[i].entity) {
                trail.latest = i;
                trail.is_public |= !HAS(trail.states[i].entity, PRIVATE);
            }
        }
        VEC_PUSH(trails, trail);
    }
}

static void find_histories(Lookup *lookup, const Subject *subject, HistoryRefs *histories) {
    AUTO_VEC StrVec names = {0};
    VEC_PUSH(&names, subject->name);
    StrList symbols = symbols_of(lookup, SPACE_SYMBOL, subject);
    FOR_EACH (symbol, symbols)
        if (is_mangled(*symbol))
            VEC_PUSH(&names, *symbol);
    lookup_histories(lookup, LIST_OF(names), false, histories);
}

void trails_follow(Lookup *lookup, Subject subject, TrailVec *trails) {
    AUTO_VEC HistoryRefs histories = {0};
    find_histories(lookup, &subject, &histories);
    FOR_EACH (history, histories)
        follow_history(lookup, subject, *history, trails);
}

typedef struct NameReading {
    Subject subject;
    TrailVec *trails;
    size_t first; /* of the trails that it appends */
} NameReading;

static void read_name(Lookup *lookup, const CatalogHistory *history, void *context) {
    NameReading *reading = context;
    reading->trails->count = reading->first;
    follow_history(lookup, reading->subject, history, reading->trails);
}

void trails_follow_thinly(Lookup *lookup, Str name, TrailVec *trails) {
    AUTO_VEC HistoryRefs histories = {0};
    Subject subject = {.name = name};
    find_histories(lookup, &subject, &histories);
    FOR_EACH (history, histories)
        read_thinly(lookup, *history, (StrList){&name, 1}, read_name,
                    &(NameReading){subject, trails, trails->count});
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
    if (is_overload_named(trail->states[trail->latest].entity, &trail->subject))
        return MEMBER_FIELD;
    EntityKind holder = trail->states[trail->latest].holder->kind;
    bool is_called = trail_is_python(trail) ? trail->subject.is_call
                                            : holder == ENTITY_FUNCTION || holder == ENTITY_MACRO;
    return is_called ? MEMBER_PARAMETER : MEMBER_FIELD;
}

Str trail_spelling(const Trail *trail) {
    return spell_subject(trail->subject.name, trail->subject.member, member_kind_of(trail));
}

Match trail_match(const Trail *trail) {
    const Subject *subject = &trail->subject;
    const NameState *latest = &trail->states[trail->latest];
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
        Presence presence = trail->states[i].presence;
        if (match.periods.count && VEC_LAST(match.periods).presence == presence)
            VEC_LAST(match.periods).last = version;
        else
            VEC_PUSH(&match.periods, (Period){presence, version, version});
    }
    for (size_t i = trail->latest; trail_is_python(trail) && i--;) {
        const NameState *state = &trail->states[i];
        bool is_field = match.member && match.member_kind == MEMBER_FIELD;
        Str path = state->holder && is_field ? python_parent(state->path) : state->path;
        if (state->holder && path && path != match.name &&
            !str_vec_contains(&match.other_paths, path))
            VEC_PUSH(&match.other_paths, path);
    }
    return match;
}
