#include "db/history/timeline.h"

#include "db/history/events.h"
#include "db/history/filter.h"
#include "db/history/interval.h"
#include "db/history/python/events.h"
#include "db/history/typed_names.h"
#include "db/names.h"

static size_t index_of(const CatalogHistory *history, Str version) {
    size_t index = 0;
    while (index + 1 < history->releases.count &&
           release_version(history->releases.items[index]) != version)
        index++;
    return index;
}

/* The new name of `name` if the change moved or renamed it or its parent; else NULL. */
static Str moved_name(Str name, const Change *change) {
    HintKind hint = change->hint.kind;
    if (change->member || (hint != HINT_IMPORT && change->kind != CHANGE_MODULE_MOVED &&
                           change->kind != CHANGE_ENUMERATOR_RENAMED))
        return NULL;
    if (starts_with(name, change->name) && name[str_length(change->name)] == '.')
        return str_format("%s%s", change->hint.subject, name + str_length(change->name));
    return str_equal(name_leaf(name), name_leaf(change->name)) ? change->hint.subject : NULL;
}

/* What the change turned the subject into, as users would type it; or NULL. */
static Str successor_of(const Match *match, const Change *change) {
    if (!change->hint.subject)
        return NULL;
    if (change->kind == CHANGE_FIELD_RENAMED || change->kind == CHANGE_PARAMETER_RENAMED)
        return match->member ? spell_subject(match->name, change->hint.subject, match->member_kind)
                             : NULL;
    Str name = moved_name(match->name, change);
    return name ? spell_subject(name, match->member, match->member_kind) : NULL;
}

static Match timeline_after(Lookup *lookup, const Trail *trail, size_t start);

/* The timeline of `name` after the release at `index`; NULL if that release lacks the name. */
static Match *follow(Lookup *lookup, const Trail *from, Str name, size_t index) {
    const Query *asked = lookup->query;
    size_t hidden = lookup->answer->hidden;
    Query query = *asked;
    query.without_paths = NULL;
    query.text = name;
    AUTO_VEC TrailVec trails = {0};
    lookup->query = &query;
    resolve_name(lookup, &trails);
    lookup->query = asked;
    lookup->answer->hidden = hidden;
    FOR_EACH (trail, trails) {
        if (trail->history != from->history || !str_equal(trail->namespace, from->namespace) ||
            trail->states[index].presence != PRESENCE_PRESENT)
            continue;
        Match successor = timeline_after(lookup, trail, index);
        return arena_copy(&lookup->answer->arena, &successor, sizeof successor);
    }
    return NULL;
}

static Match timeline_after(Lookup *lookup, const Trail *trail, size_t start) {
    const CatalogHistory *history = trail->history;
    Match match = trail_match(trail);
    AUTO_VEC EventVec events = {0};
    (trail_is_python(trail) ? python_events : trail_events)(lookup, trail, &events);
    FOR_EACH (event, events) {
        size_t old = index_of(history, event->previous), new = index_of(history, event->version);
        if (new <= start)
            continue;
        Str successor = new > trail->latest ? successor_of(&match, &event->change) : NULL;
        if (successor && !match.successor)
            match.successor = follow(lookup, trail, successor, new);
        if (!filter_takes_version(&lookup->query->filter, event->version) ||
            !filter_takes_change(lookup, history->releases.items[old], history->releases.items[new],
                                 &event->change))
            continue;
        event->interval = interval_between(lookup, history, old, new);
        VEC_PUSH(&match.events, *event);
    }
    match.missing = missing_between(lookup, history, start, history->releases.count - 1);
    return match;
}

Match timeline_of(Lookup *lookup, const Trail *trail) {
    return timeline_after(lookup, trail, 0);
}
