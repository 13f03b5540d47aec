#include "db/history/ranking.h"

#include "db/history/python/namesakes.h"
#include "db/history/typed_names.h"

#include <string.h>

/* So many namesakes are followed for each name that is shown, as some turn out to be private or not
 * to be re-exported. */
enum { FOLLOWED_FOR_EACH = 5 };

static int compare_namesakes(const void *left_slot, const void *right_slot) {
    const Namesake *left = left_slot, *right = right_slot;
    int order = ORDER_OF(*left->name == '_', *right->name == '_');
    order = order ? order : ORDER_OF(right->is_current, left->is_current);
    order = order ? order : ORDER_OF(right->releases, left->releases);
    order = order ? order : ORDER_OF(strlen(left->name), strlen(right->name));
    order = order ? order : strcmp(left->name, right->name);
    return order ? order : ORDER_OF(left->occurrences.items, right->occurrences.items);
}

static size_t leave_out_unlikely(Lookup *lookup, Map *paths) {
    AUTO_VEC NamesakeVec namesakes = {0};
    if (is_identifier(lookup->query->text))
        python_namesakes(lookup, lookup->query->text, &namesakes);
    VEC_SORT(&namesakes, compare_namesakes);
    size_t followed = lookup->query->most_names * FOLLOWED_FOR_EACH;
    for (size_t i = followed; i < namesakes.count; i++)
        namesake_add_paths(&namesakes.items[i], paths);
    return namesakes.count > followed ? namesakes.count - followed : 0;
}

typedef struct RankedTrail {
    Trail trail;
    size_t depth, releases, place;
    bool is_current;
} RankedTrail;

static RankedTrail rank(const Trail *trail, size_t place) {
    Str name = trail->subject.name;
    RankedTrail ranked = {*trail, count_char(name, '.') + count_char(name, ':') / 2, 0, place,
                          trail->latest + 1 == trail->history->releases.count};
    for (size_t i = 0; i <= trail->latest; i++)
        ranked.releases += trail->states[i].entity != NULL;
    return ranked;
}

static int compare_trails(const void *left_slot, const void *right_slot) {
    const RankedTrail *left = left_slot, *right = right_slot;
    int order = ORDER_OF(right->trail.is_public, left->trail.is_public);
    order = order ? order : ORDER_OF(left->depth, right->depth);
    order = order ? order : ORDER_OF(right->is_current, left->is_current);
    order = order ? order : ORDER_OF(right->releases, left->releases);
    order = order ? order
                  : ORDER_OF(str_length(left->trail.subject.name),
                             str_length(right->trail.subject.name));
    return order ? order : ORDER_OF(left->place, right->place);
}

static size_t count_names(const TrailVec *trails) {
    AUTO(map_free) Map names = {0};
    FOR_EACH (trail, *trails)
        map_add(&names, trail->subject.name);
    return names.count;
}

static void keep_best(Lookup *lookup, TrailVec *trails) {
    AUTO_VEC VEC(RankedTrail) ranked = {0};
    FOR_EACH (trail, *trails)
        VEC_PUSH(&ranked, rank(trail, ranked.count));
    VEC_SORT(&ranked, compare_trails);
    AUTO(map_free) Map kept = {0};
    AUTO(map_free) Map dropped = {0};
    trails->count = 0;
    FOR_EACH (each, ranked) {
        Str name = each->trail.subject.name;
        bool stays = kept.count < lookup->query->most_names || map_has(&kept, name);
        map_add(stays ? &kept : &dropped, name);
        if (stays)
            VEC_PUSH(trails, each->trail);
    }
    lookup->answer->left_out += dropped.count + lookup->answer->hidden;
    lookup->answer->hidden = 0;
}

void resolve_best_names(Lookup *lookup, TrailVec *trails) {
    const Query *asked = lookup->query;
    AUTO(map_free) Map unlikely = {0};
    lookup->answer->left_out = leave_out_unlikely(lookup, &unlikely);
    Query narrowed = *asked;
    narrowed.without_paths = &unlikely;
    lookup->query = &narrowed;
    resolve_name(lookup, trails);
    lookup->query = asked;
    if (lookup->answer->left_out || count_names(trails) > asked->most_names)
        keep_best(lookup, trails);
}
