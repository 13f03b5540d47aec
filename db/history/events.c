#include "db/history/events.h"

#include "db/changes.h"
#include "signatures/diff/diff.h"
#include "signatures/model/operator.h"
#include "signatures/model/spell.h"

#include <string.h>

/* Two releases that are compared in one space, and the subject's state in each. */
typedef struct Step {
    Space space;
    const StoredRelease *old, *new;
    const NameState *before, *after;
} Step;

typedef struct EventSearch {
    Lookup *lookup;
    const Trail *trail;
    Map fetched; /* the names whose changes are among the candidates */
    StoredChangeVec candidates, chosen;
} EventSearch;

typedef bool ChangeFilter(const Subject *subject, const Step *step, const Change *change);

static bool mentions(const char *text, Str word) {
    for (const char *at = text; at && (at = strstr(at, word)); at++)
        if ((at == text || !is_identifier_char(at[-1])) &&
            !is_identifier_char(at[str_length(word)]))
            return true;
    return false;
}

static bool presence_changes(const Step *step) {
    return step->before->presence != step->after->presence;
}

static bool shifts(const Change *change, Str field) {
    FOR_EACH (detail, change->details)
        if (detail->kind == DETAIL_OFFSET && detail->subject == field)
            return true;
    return false;
}

static bool concerns_subject(const Subject *subject, const Step *step, const Change *change) {
    if (!subject->member)
        return !subject->node || step->before->entity || step->after->entity;
    if (space_has_operators(step->space) && !subject->is_call &&
        change->name == str_format("%s.%s", subject->name, subject->member))
        return true;
    bool is_rename = change->member && rules[change->kind].effect == EFFECT_RENAMES;
    return change->member == subject->member || shifts(change, subject->member) ||
           (is_rename && presence_changes(step) &&
            mentions(step->after->entity ? change->after : change->before, subject->member));
}

static bool is_about(const Change *change, const Entity *entity) {
    if (!entity)
        return false;
    Str symbol = entity->space == SPACE_SYMBOL ? entity->name : entity->link_name;
    FOR_EACH (detail, change->details)
        if (symbol && detail->kind == DETAIL_SYMBOL &&
            (detail->before == symbol || detail->after == symbol))
            return true;
    return entity->space != SPACE_SYMBOL &&
           (change->before == spell_entity(entity) || change->after == spell_entity(entity));
}

static bool concerns_overload(const Subject *subject, const Step *step, const Change *change) {
    (void)subject;
    return is_about(change, step->before->entity) || is_about(change, step->after->entity);
}

static bool takes_member_along(const Subject *subject, const Step *step, const Change *change) {
    return !change->member && change->name == subject->name && presence_changes(step) &&
           change->kind != CHANGE_DEPRECATION_ADDED && change->kind != CHANGE_DEPRECATION_REMOVED;
}

static bool renames_node(const Subject *subject, const Step *step, const Change *change) {
    (void)subject;
    (void)step;
    return change->kind == CHANGE_VERSION_NODE_RENAMED;
}

static bool replaces_type(const Subject *subject, const Step *step, const Change *change) {
    (void)subject;
    (void)step;
    return change->kind == CHANGE_TYPE_REPLACED;
}

static bool is_same_event(const Change *left, const Change *right) {
    return left->kind == right->kind && left->name == right->name &&
           left->member == right->member && left->before == right->before &&
           left->after == right->after;
}

/* Whether an equal event is already chosen. Headers and DWARF may both show one change. */
static bool is_chosen(const EventSearch *search, const StoredChange *candidate) {
    FOR_EACH (chosen, search->chosen)
        if (chosen->new->position > candidate->old->position &&
            is_same_event(&chosen->change, &candidate->change))
            return true;
    return false;
}

/* Chooses the step's changes in `space` whose name or owner is `name`, and which pass `fits`.
 * Returns whether there were any. */
static bool choose(EventSearch *search, const Step *step, Space space, Str name,
                   ChangeFilter *fits) {
    Lookup *lookup = search->lookup;
    if (map_add(&search->fetched, name))
        changes_named(lookup->db, lookup->catalog, name, NULL, &lookup->answer->arena,
                      &search->candidates);
    bool any = false;
    FOR_EACH (candidate, search->candidates) {
        const Change *change = &candidate->change;
        if (candidate->old != step->old || candidate->new != step->new || change->space != space ||
            (change->name != name && change->owner != name) ||
            !fits(&search->trail->subject, step, change))
            continue;
        any = true;
        if (!is_chosen(search, candidate))
            VEC_PUSH(&search->chosen, *candidate);
    }
    return any;
}

/* Looks under the subject's own name first, then under the names that it depends on. */
static void gather_step(EventSearch *search, const Step *step) {
    const Subject *subject = &search->trail->subject;
    Space space = step->space;
    const Entity *old = step->before->holder, *new = step->after->holder;
    /* Changes to a C++ symbol are stored under its qualified name. */
    bool is_one_symbol = space == SPACE_SYMBOL && is_mangled(subject->name);
    Str qualified = is_one_symbol && (old || new) ? (old ? old : new)->qualified_name : NULL;
    /* A type's replacement is recorded in the symbol space, even if the type has no symbol. */
    if (old && !new && !subject->member && space != SPACE_SYMBOL)
        choose(search, step, SPACE_SYMBOL, subject->name, replaces_type);
    if (choose(search, step, space, qualified ? qualified : subject->name,
               qualified || subject->signature ? concerns_overload : concerns_subject))
        return;
    if (subject->member) {
        const Entity *holder = old ? old : new;
        if (!holder || !choose(search, step, space, holder->name, concerns_subject))
            choose(search, step, space, subject->name, takes_member_along);
    } else if (old && new &&space == SPACE_SYMBOL && old->owner) {
        if (step->before->entity->version_node != step->after->entity->version_node)
            choose(search, step, SPACE_LIBRARY, old->owner, renames_node);
    } else if (old && new && old->name == new->name && !subject->signature) {
        choose(search, step, space, old->name, concerns_subject);
    }
}

/* Whether to ignore a DWARF step because both releases' headers decide the subject. */
static bool is_outranked(const Step *step) {
    const Entity *old = step->before->entity, *new = step->after->entity;
    return step->space == SPACE_DEBUG && release_has(step->old, EVIDENCE_HEADERS) &&
           release_has(step->new, EVIDENCE_HEADERS) && !(old && old->space == SPACE_DEBUG) &&
           !(new &&new->space == SPACE_DEBUG);
}

static void excerpt(const StoredRelease *release, const NameState *state, Space space,
                    Snapshot *snapshot) {
    snapshot->release = release->listed.release;
    snapshot->release.evidence = space_evidence[space];
    if (state->entity) {
        snapshot_add(snapshot, state->entity);
        snapshot_add(snapshot, state->holder);
    }
    snapshot_finish(snapshot);
}

/* Diffs just the subject across releases where its presence is unknown. No stored comparison spans
 * such releases. */
static void bridge(EventSearch *search, const Step *step) {
    AUTO(snapshot_free) Snapshot old = {0};
    AUTO(snapshot_free) Snapshot new = {0};
    AUTO(diff_free) Diff diff = {0};
    excerpt(step->old, step->before, step->space, &old);
    excerpt(step->new, step->after, step->space, &new);
    diff_snapshots(&old, &new, &diff);
    Arena *arena = &search->lookup->answer->arena;
    FOR_EACH (change, diff.changes) {
        change->affects = (StrList){0};
        change->details.items =
            arena_copy(arena, change->details.items, change->details.count * sizeof(Detail));
        VEC_PUSH(&search->candidates, (StoredChange){step->old, step->new, *change});
    }
    gather_step(search, step);
}

static void gather_release(EventSearch *search, size_t index, Space space) {
    const Trail *trail = search->trail;
    const ReleaseVec *releases = &trail->history->releases;
    bool is_stored = true;
    for (size_t earlier = index; earlier--;) {
        Step step = {space, releases->items[earlier], releases->items[index],
                     &trail->states[earlier], &trail->states[index]};
        if (!release_has(step.old, space_evidence[space]))
            continue;
        if (step.before->presence == PRESENCE_UNKNOWN) {
            is_stored = false;
            continue;
        }
        if (is_outranked(&step))
            return;
        if (is_stored)
            gather_step(search, &step);
        else if (!trail->subject.member || !presence_changes(&step))
            bridge(search, &step);
        return;
    }
}

static int compare_chosen(const void *left_slot, const void *right_slot) {
    const StoredChange *left = left_slot, *right = right_slot;
    int order = ORDER_OF(left->new->position, right->new->position);
    return order ? order : change_compare(&left->change, &right->change);
}

void trail_events(Lookup *lookup, const Trail *trail, EventVec *events) {
    EventSearch search = {.lookup = lookup, .trail = trail};
    for (size_t i = 0; i < trail->history->releases.count; i++)
        for (Space space = 0; space < SPACE_COUNT; space++)
            if (str_equal(space_namespaces[space], trail->namespace) &&
                release_has(trail->history->releases.items[i], space_evidence[space]) &&
                trail->states[i].presence != PRESENCE_UNKNOWN)
                gather_release(&search, i, space);
    VEC_SORT(&search.chosen, compare_chosen);
    FOR_EACH (chosen, search.chosen)
        VEC_PUSH(events, event_between(chosen->change, chosen->old, chosen->new));
    map_free(&search.fetched);
    VEC_FREE(&search.candidates);
    VEC_FREE(&search.chosen);
}
