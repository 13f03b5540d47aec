#include "signatures/diff/extents.h"

static int compare_starts(const void *left, const void *right) {
    return ORDER_OF(((const Extent *)left)->start, ((const Extent *)right)->start);
}

/* Sorts by start and makes each end a running maximum, so that one binary search finds overlaps. */
void extents_finish(Extents *extents) {
    VEC_SORT(extents, compare_starts);
    for (size_t i = 1; i < extents->count; i++)
        if (extents->items[i].end < extents->items[i - 1].end)
            extents->items[i].end = extents->items[i - 1].end;
}

bool extents_overlap(const Extents *extents, Extent wanted) {
    size_t low = 0, high = extents->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (extents->items[middle].start < wanted.end)
            low = middle + 1;
        else
            high = middle;
    }
    return low && extents->items[low - 1].end > wanted.start;
}
