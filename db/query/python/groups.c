#include "db/query/python/groups.h"

#include "db/query/python/paths.h"
#include "db/query/python/sighting.h"

#include <string.h>

/* A name with more namesakes is too common for its coming and going to suggest a move. */
enum { MOST_BYSTANDERS = 2 };

typedef struct Group {
    Trail trail;
    struct Group *absorber; /* NULL while it stands for itself */
} Group;

typedef VEC(Group) Groups;

/* A group that is present on at least one side of the step from one release to the next. */
typedef struct Crossing {
    Group *group;
    const char *name; /* qualified */
    const char *module_leaf;
    bool was_present, is_present;
} Crossing;

static Group *leader_of(Group *group) {
    while (group->absorber)
        group = group->absorber;
    return group;
}

static void merge(Lookup *lookup, Group *group, Group *other) {
    group = leader_of(group);
    other = leader_of(other);
    if (group == other)
        return;
    const ReleaseVec *releases = &group->trail.history->releases;
    for (size_t i = 0; i < releases->count; i++) {
        Sighting *kept = &group->trail.sightings[i], *rival = &other->trail.sightings[i];
        if (rival->entity && (!kept->entity || python_path_is_better(lookup, releases->items[i],
                                                                     rival->path, kept->path)))
            *kept = *rival;
    }
    other->absorber = group;
}

static void merge_shared_homes(Lookup *lookup, Groups *groups, size_t release_count) {
    typedef struct Pair {
        Group *first, *second;
    } Pair;
    AUTO_VEC VEC(Pair) pairs = {0}; /* merging would overwrite the sightings that are compared */
    for (size_t i = 0; i < release_count; i++) {
        AUTO(map_free) Map by_home = {0};
        FOR_EACH (group, *groups) {
            Str home = group->trail.sightings[i].home;
            if (home && map_has(&by_home, home))
                VEC_PUSH(&pairs, (Pair){map_get(&by_home, home), group});
            else if (home)
                map_put(&by_home, home, group);
        }
    }
    FOR_EACH (pair, pairs)
        merge(lookup, pair->first, pair->second);
}

static Crossing crossing_of(Lookup *lookup, Group *group, size_t before, size_t after) {
    const Sighting *sightings = group->trail.sightings;
    size_t seen = sightings[after].home ? after : before;
    Str home = sightings[seen].home;
    const char *name =
        python_qualified_name(lookup, group->trail.history->releases.items[seen], home);
    Str module = str_intern_n(home, name > home ? (size_t)(name - home) - 1 : 0);
    return (Crossing){group, name, python_leaf(module), sightings[before].home != NULL,
                      sightings[after].home != NULL};
}

static int compare_crossings(const void *left_slot, const void *right_slot) {
    const Crossing *left = left_slot, *right = right_slot;
    int order = strcmp(left->name, right->name);
    order = order ? order : strcmp(left->module_leaf, right->module_leaf);
    return order ? order : ORDER_OF(left->group, right->group);
}

static bool ever_coexist(const Group *group, const Group *other) {
    for (size_t i = 0; i < group->trail.history->releases.count; i++)
        if (group->trail.sightings[i].home && other->trail.sightings[i].home)
            return true;
    return false;
}

/* Merges the one namesake that goes with the one that comes, if it is that clear. */
static bool merge_move(Lookup *lookup, const Crossing *first, const Crossing *end) {
    const Crossing *going = NULL, *coming = NULL;
    for (const Crossing *crossing = first; crossing < end; crossing++) {
        if (crossing->was_present == crossing->is_present)
            continue;
        const Crossing **side = crossing->was_present ? &going : &coming;
        if (*side)
            return false;
        *side = crossing;
    }
    if (!going || !coming || end - first - 2 > MOST_BYSTANDERS ||
        ever_coexist(going->group, coming->group))
        return false;
    merge(lookup, going->group, coming->group);
    return true;
}

/* Among many namesakes, those in modules of one name are compared. */
static void merge_namesakes(Lookup *lookup, const Crossing *first, const Crossing *end) {
    if (merge_move(lookup, first, end))
        return;
    for (const Crossing *next = first; first < end; first = next) {
        while (next < end && str_equal(next->module_leaf, first->module_leaf))
            next++;
        merge_move(lookup, first, next);
    }
}

static void merge_moves(Lookup *lookup, Groups *groups, size_t before, size_t after) {
    AUTO_VEC VEC(Crossing) crossings = {0};
    FOR_EACH (group, *groups)
        if (!group->absorber &&
            (group->trail.sightings[before].home || group->trail.sightings[after].home))
            VEC_PUSH(&crossings, crossing_of(lookup, group, before, after));
    VEC_SORT(&crossings, compare_crossings);
    for (size_t first = 0, end = 0; first < crossings.count; first = end) {
        while (end < crossings.count &&
               str_equal(crossings.items[end].name, crossings.items[first].name))
            end++;
        merge_namesakes(lookup, crossings.items + first, crossings.items + end);
    }
}

/* Where no path leads to it, the place that it last had, or will first have, tells if it may exist.
 */
static void settle_absences(Lookup *lookup, Trail *trail) {
    const ReleaseVec *releases = &trail->history->releases;
    const Sighting *nearest = trail->sightings;
    while (!nearest->entity)
        nearest++;
    for (size_t i = 0; i < releases->count; i++) {
        Sighting *sighting = &trail->sightings[i];
        if (sighting->entity) {
            nearest = sighting;
            continue;
        }
        *sighting = python_sight(lookup, releases->items[i], (Subject){.name = nearest->path});
        if (sighting->presence == PRESENCE_UNKNOWN && nearest->entity->kind != ENTITY_ALIAS)
            *sighting = python_sight(lookup, releases->items[i], (Subject){.name = nearest->home});
    }
}

static void group_history(Lookup *lookup, const History *history, const StrVec *paths,
                          TrailVec *trails) {
    AUTO_VEC Groups groups = {0};
    FOR_EACH (path, *paths) {
        Group group = {0};
        if (lookup_knows(lookup, SPACE_PYTHON, *path) &&
            python_trail_of_path(lookup, history, (Subject){.name = *path}, &group.trail))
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
        if (group->absorber)
            continue;
        Trail *trail = &group->trail;
        settle_absences(lookup, trail);
        for (size_t i = 0; i < history->releases.count; i++)
            if (trail->sightings[i].entity)
                trail->subject = (Subject){.name = trail->sightings[i].path};
        python_trail_finish(lookup, trail);
        VEC_PUSH(trails, *trail);
    }
}

void python_group_paths(Lookup *lookup, const StrVec *paths, TrailVec *trails) {
    FOR_EACH (history, lookup->catalog.histories)
        if (lookup_covers(lookup, history))
            group_history(lookup, history, paths, trails);
}
