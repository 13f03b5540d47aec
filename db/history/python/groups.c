#include "db/history/python/groups.h"

#include "db/history/python/paths.h"
#include "db/history/python/states.h"

#include <string.h>

/* With more unrelated definitions of one name, a removal plus an addition proves no move. */
enum { MOST_UNRELATED = 2 };

typedef struct Group {
    Trail trail;
    Str path;                  /* the one that it began with */
    struct Group *merged_into; /* union-find parent; NULL for a leader */
} Group;

typedef VEC(Group) Groups;

/* A group that is present on at least one side of the step from one release to the next. */
typedef struct Transition {
    Group *group;
    const char *name; /* qualified */
    const char *module_leaf;
    bool was_present, is_present;
} Transition;

static Group *leader_of(Group *group) {
    while (group->merged_into)
        group = group->merged_into;
    return group;
}

static void merge(Lookup *lookup, Group *group, Group *other) {
    group = leader_of(group);
    other = leader_of(other);
    if (group == other)
        return;
    const ReleaseVec *releases = &group->trail.history->releases;
    for (size_t i = 0; i < releases->count; i++) {
        NameState *kept = &group->trail.states[i], *rival = &other->trail.states[i];
        if (rival->entity && (!kept->entity || python_path_is_better(lookup, releases->items[i],
                                                                     rival->path, kept->path)))
            *kept = *rival;
    }
    other->merged_into = group;
}

static void merge_shared_homes(Lookup *lookup, Groups *groups, size_t release_count) {
    typedef struct Pair {
        Group *first, *second;
    } Pair;
    AUTO_VEC VEC(Pair) pairs = {0}; /* merging would overwrite the states that are compared */
    for (size_t i = 0; i < release_count; i++) {
        AUTO(map_free) Map by_home = {0};
        FOR_EACH (group, *groups) {
            Str home = group->trail.states[i].home;
            if (home && map_has(&by_home, home))
                VEC_PUSH(&pairs, (Pair){map_get(&by_home, home), group});
            else if (home)
                map_put(&by_home, home, group);
        }
    }
    FOR_EACH (pair, pairs)
        merge(lookup, pair->first, pair->second);
}

static Transition crossing_of(Lookup *lookup, Group *group, size_t before, size_t after) {
    const NameState *states = group->trail.states;
    size_t seen = states[after].home ? after : before;
    Str home = states[seen].home;
    const char *name =
        python_qualified_name(lookup, group->trail.history->releases.items[seen], home);
    Str module = str_intern_n(home, name > home ? (size_t)(name - home) - 1 : 0);
    return (Transition){group, name, python_leaf(module), states[before].home != NULL,
                        states[after].home != NULL};
}

static int compare_crossings(const void *left_slot, const void *right_slot) {
    const Transition *left = left_slot, *right = right_slot;
    int order = strcmp(left->name, right->name);
    order = order ? order : strcmp(left->module_leaf, right->module_leaf);
    return order ? order : ORDER_OF(left->group, right->group);
}

static bool ever_coexist(const Group *group, const Group *other) {
    for (size_t i = 0; i < group->trail.history->releases.count; i++)
        if (group->trail.states[i].home && other->trail.states[i].home)
            return true;
    return false;
}

/* Merges the groups if exactly one disappears and one appears. Returns whether it did. */
static bool merge_move(Lookup *lookup, const Transition *first, const Transition *end) {
    const Transition *going = NULL, *coming = NULL;
    for (const Transition *crossing = first; crossing < end; crossing++) {
        if (crossing->was_present == crossing->is_present)
            continue;
        const Transition **side = crossing->was_present ? &going : &coming;
        if (*side)
            return false;
        *side = crossing;
    }
    if (!going || !coming || end - first - 2 > MOST_UNRELATED ||
        ever_coexist(going->group, coming->group))
        return false;
    merge(lookup, going->group, coming->group);
    return true;
}

/* If the move is ambiguous, retries among the groups whose modules have the same last name. */
static void merge_namesakes(Lookup *lookup, const Transition *first, const Transition *end) {
    if (merge_move(lookup, first, end))
        return;
    for (const Transition *next = first; first < end; first = next) {
        while (next < end && str_equal(next->module_leaf, first->module_leaf))
            next++;
        merge_move(lookup, first, next);
    }
}

static void merge_moves(Lookup *lookup, Groups *groups, size_t before, size_t after) {
    AUTO_VEC VEC(Transition) crossings = {0};
    FOR_EACH (group, *groups)
        if (!group->merged_into &&
            (group->trail.states[before].home || group->trail.states[after].home))
            VEC_PUSH(&crossings, crossing_of(lookup, group, before, after));
    VEC_SORT(&crossings, compare_crossings);
    for (size_t first = 0, end = 0; first < crossings.count; first = end) {
        while (end < crossings.count &&
               str_equal(crossings.items[end].name, crossings.items[first].name))
            end++;
        merge_namesakes(lookup, crossings.items + first, crossings.items + end);
    }
}

/* Where the definition is missing, resolves its nearest known path to tell absent from unknown. */
static void settle_absences(Lookup *lookup, Trail *trail) {
    const ReleaseVec *releases = &trail->history->releases;
    const NameState *nearest = trail->states;
    while (!nearest->entity)
        nearest++;
    for (size_t i = 0; i < releases->count; i++) {
        NameState *state = &trail->states[i];
        if (state->entity) {
            nearest = state;
            continue;
        }
        *state = python_state(lookup, releases->items[i], (Subject){.name = nearest->path});
        if (state->presence == PRESENCE_UNKNOWN && nearest->entity->kind != ENTITY_ALIAS)
            *state = python_state(lookup, releases->items[i], (Subject){.name = nearest->home});
    }
}

void python_group_history(Lookup *lookup, const CatalogHistory *history, StrList paths,
                          DefinitionVec *definitions) {
    AUTO_VEC Groups groups = {0};
    FOR_EACH (path, paths) {
        Group group = {.path = *path};
        if (python_trail_of_path(lookup, history, (Subject){.name = *path}, &group.trail))
            VEC_PUSH(&groups, group);
    }
    merge_shared_homes(lookup, &groups, history->releases.count);
    for (size_t before = 0, after = 1; after < history->releases.count; after++) {
        if (release_has(history->releases.items[after], EVIDENCE_PYTHON)) {
            merge_moves(lookup, &groups, before, after);
            before = after;
        }
    }
    FOR_EACH (group, groups) {
        if (group->merged_into)
            continue;
        Trail *trail = &group->trail;
        settle_absences(lookup, trail);
        for (size_t i = 0; i < history->releases.count; i++)
            if (trail->states[i].entity)
                trail->subject = (Subject){.name = trail->states[i].path};
        python_trail_finish(lookup, trail);
        VEC_PUSH(definitions, (Definition){*trail, group->path});
    }
}
