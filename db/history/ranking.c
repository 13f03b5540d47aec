#include "db/history/ranking.h"

#include "db/history/python/namesakes.h"
#include "db/history/typed_names.h"

#include <string.h>

/* A few more are followed than shown, as the rank of a namesake is only estimated. */
enum { SPARE_NAMESAKES = 5 };

/* What orders namesakes and trails alike. */
typedef struct Rank {
    bool is_exact, is_public, is_current;
    size_t depth, releases, length;
    size_t place; /* in the list that is ranked */
} Rank;

typedef VEC(Rank) Ranks;

static int compare_ranks(const void *left_slot, const void *right_slot) {
    const Rank *left = left_slot, *right = right_slot;
    int order = ORDER_OF(right->is_exact, left->is_exact);
    order = order ? order : ORDER_OF(right->is_public, left->is_public);
    order = order ? order : ORDER_OF(left->depth, right->depth);
    order = order ? order : ORDER_OF(right->is_current, left->is_current);
    order = order ? order : ORDER_OF(right->releases, left->releases);
    order = order ? order : ORDER_OF(left->length, right->length);
    return order ? order : ORDER_OF(left->place, right->place);
}

/* A method is re-exported with its class, and a function by itself. */
static void rank_path(Lookup *lookup, const Occurrence *occurrence, Rank *rank) {
    Entity entity = {.name = occurrence->path};
    bool is_read = !signature_load(lookup->db, occurrence->signature, &entity, NULL);
    size_t depth = count_char(occurrence->path, '.');
    if (is_read && !HAS(&entity, PRIVATE)) {
        rank->is_public = true;
        StrList aliases = lookup_children(lookup, entity.owner ? entity.owner : entity.name);
        FOR_EACH (alias, aliases) {
            size_t dots = count_char(*alias, '.') + (entity.owner != NULL);
            depth = dots < depth ? dots : depth;
        }
    }
    rank->depth = depth < rank->depth ? depth : rank->depth;
}

/* No method is nearer the top than "pkg.Class.method". So once `wanted` namesakes are that near,
 * younger ones in a class, which has a capital as a rule, are not read and count as deep. */
static Ranks rank_namesakes(Lookup *lookup, const NamesakeVec *namesakes, size_t wanted) {
    Ranks ranks = {0};
    FOR_EACH (namesake, *namesakes)
        VEC_PUSH(&ranks, (Rank){.is_public = true,
                                .is_current = namesake->is_current,
                                .depth = SIZE_MAX,
                                .releases = namesake->releases,
                                .length = strlen(namesake->name),
                                .place = ranks.count});
    VEC_SORT(&ranks, compare_ranks);
    FOR_EACH (rank, ranks) {
        const Namesake *namesake = &namesakes->items[rank->place];
        if (!wanted && is_upper(*namesake->name))
            continue;
        rank->is_public = false;
        FOR_EACH (occurrence, namesake->occurrences)
            if (!rank->is_public)
                rank_path(lookup, occurrence, rank);
        wanted -= wanted && rank->is_public && rank->depth <= 2;
    }
    VEC_SORT(&ranks, compare_ranks);
    return ranks;
}

static size_t leave_out_unlikely(Lookup *lookup, Map *paths) {
    AUTO_VEC NamesakeVec namesakes = {0};
    size_t followed = lookup->query->most_names + SPARE_NAMESAKES;
    if (is_identifier(lookup->query->text))
        python_namesakes(lookup, lookup->query->text, &namesakes);
    if (namesakes.count <= followed)
        return 0;
    AUTO_VEC Ranks ranks = rank_namesakes(lookup, &namesakes, followed);
    size_t left_out = 0;
    for (size_t i = followed; i < ranks.count; i++) {
        namesake_add_paths(&namesakes.items[ranks.items[i].place], paths);
        bool is_hidden =
            !ranks.items[i].is_public && ranks.items->is_public && !lookup->query->with_private;
        lookup->answer->hidden += is_hidden;
        left_out += !is_hidden;
    }
    return left_out;
}

static Rank rank_trail(const Lookup *lookup, const Trail *trail, size_t place) {
    Str name = trail->subject.name;
    Rank rank = {.is_exact = trail_spelling(trail) == lookup->query->text,
                 .is_public = trail->is_public,
                 .is_current = trail->latest + 1 == trail->history->releases.count,
                 .depth = count_char(name, '.') + count_char(name, ':') / 2,
                 .length = str_length(name),
                 .place = place};
    for (size_t i = 0; i <= trail->latest; i++)
        rank.releases += trail->states[i].entity != NULL;
    return rank;
}

static size_t count_names(const TrailVec *trails) {
    AUTO(map_free) Map names = {0};
    FOR_EACH (trail, *trails)
        map_add(&names, trail->subject.name);
    return names.count;
}

static void keep_best(Lookup *lookup, TrailVec *trails) {
    AUTO_VEC TrailVec all = *trails;
    AUTO_VEC Ranks ranks = {0};
    FOR_EACH (trail, all)
        VEC_PUSH(&ranks, rank_trail(lookup, trail, ranks.count));
    VEC_SORT(&ranks, compare_ranks);
    AUTO(map_free) Map kept = {0};
    AUTO(map_free) Map dropped = {0};
    *trails = (TrailVec){0};
    FOR_EACH (rank, ranks) {
        const Trail *trail = &all.items[rank->place];
        bool stays = kept.count < lookup->query->most_names || map_has(&kept, trail->subject.name);
        map_add(stays ? &kept : &dropped, trail->subject.name);
        if (stays)
            VEC_PUSH(trails, *trail);
        lookup->answer->exact += rank->is_exact;
    }
    lookup->answer->left_out += dropped.count;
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
