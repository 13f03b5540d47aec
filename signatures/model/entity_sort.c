/* Sorts by space, then each run of equals by the next eight bytes of the name, and so on. */
#include "signatures/model/entity_sort.h"

#include "support/chunk.h"

#include <endian.h>
#include <string.h>

enum { FEWEST_WORTH_RANKING = 8, LONGEST_PREFIX = 256 };

typedef int Comparator(const void *, const void *);

/* Packs eight bytes of the name, from `start`, into a sort key. `start` must be within the name. */
static uint64_t rank_of(const char *name, size_t start) {
    if (!name)
        return 0;
    Chunk bytes = chunk_of_text(name + start);
    bytes &= (Chunk)marks_before(marks_first(bytes == 0));
    uint64_t rank;
    memcpy(&rank, &bytes, sizeof rank);
    return be64toh(rank);
}

static bool ranks_ascend(const SortedEntity *items, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (items[i - 1].rank > items[i].rank)
            return false;
    return true;
}

/* A merge sort, which unlike qsort makes no call for each comparison. Entities mostly come in
 * sorted runs, and those are not merged. `spare` has room for half of the items. */
static void sort_by_rank(SortedEntity *items, size_t count, SortedEntity *spare) {
    if (count < 2)
        return;
    size_t half = count / 2;
    sort_by_rank(items, half, spare);
    sort_by_rank(items + half, count - half, spare);
    if (items[half - 1].rank <= items[half].rank)
        return;
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half; left < half;) {
        size_t place = left + right - half;
        items[place] =
            right < count && items[right].rank < spare[left].rank ? items[right++] : spare[left++];
    }
}

/* The ranks cover the first `prefix` bytes of the names. */
static void sort_ranked(SortedEntity *items, size_t count, size_t prefix, Comparator *compare,
                        SortedEntity *spare) {
    if (!ranks_ascend(items, count))
        sort_by_rank(items, count, spare);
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
        sort_ranked(items + first, end - first, prefix + sizeof items->rank, compare, spare);
    }
}

void entities_sort(SortedEntity *items, size_t count, Comparator *compare) {
    for (size_t i = 0; i < count; i++)
        items[i].rank = items[i].entity->space;
    AUTO_FREE SortedEntity *spare = memory_resize(NULL, count / 2, sizeof *spare);
    sort_ranked(items, count, 0, compare, spare);
}
