/* Sorts by space, then each run of equals by the next eight bytes of the name, and so on. */
#include "signatures/model/entity_sort.h"

enum { FEWEST_WORTH_RANKING = 8, LONGEST_PREFIX = 256 };

typedef int Comparator(const void *, const void *);

/* Packs eight bytes of the name, from `start`, into a sort key. `start` must be within the name. */
static uint64_t rank_of(const char *name, size_t start) {
    uint64_t rank = 0;
    const char *at = name ? name + start : "";
    for (size_t i = 0; i < sizeof rank; i++, at += *at != '\0')
        rank = rank << 8 | (unsigned char)*at;
    return rank;
}

static int compare_ranks(const void *left, const void *right) {
    return ORDER_OF(((const SortedEntity *)left)->rank, ((const SortedEntity *)right)->rank);
}

static bool ranks_ascend(const SortedEntity *items, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (items[i - 1].rank > items[i].rank)
            return false;
    return true;
}

/* The ranks cover the first `prefix` bytes of the names. */
static void sort_ranked(SortedEntity *items, size_t count, size_t prefix, Comparator *compare) {
    if (!ranks_ascend(items, count))
        vec_sort(items, count, sizeof *items, compare_ranks);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && items[end].rank == items[first].rank)
            end++;
        bool names_ended = prefix && !(items[first].rank & 0xFF);
        if (names_ended || end - first < FEWEST_WORTH_RANKING || prefix >= LONGEST_PREFIX) {
            vec_sort(items + first, end - first, sizeof *items, compare);
            continue;
        }
        for (size_t i = first; i < end; i++)
            items[i].rank = rank_of(items[i].entity->name, prefix);
        sort_ranked(items + first, end - first, prefix + sizeof items->rank, compare);
    }
}

void entities_sort(SortedEntity *items, size_t count, Comparator *compare) {
    for (size_t i = 0; i < count; i++)
        items[i].rank = items[i].entity->space;
    sort_ranked(items, count, 0, compare);
}
