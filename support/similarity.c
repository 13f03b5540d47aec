#include "support/similarity.h"

#include "support/str.h"

#include <string.h>

static bool same_letter(char left, char right) {
    return (is_upper(left) ? left + 32 : left) == (is_upper(right) ? right + 32 : right);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

size_t edit_distance(const char *left, const char *right, size_t limit) {
    size_t rows = strlen(left), columns = strlen(right);
    if (rows > columns + limit || columns > rows + limit)
        return limit + 1;
    AUTO_FREE size_t *cells = memory_zeroed(3 * (columns + 1), sizeof *cells);
    size_t *before = cells, *above = cells + columns + 1, *row = above + columns + 1;
    for (size_t j = 0; j <= columns; j++)
        above[j] = j;
    for (size_t i = 1; i <= rows; i++) {
        size_t best = row[0] = i;
        for (size_t j = 1; j <= columns; j++) {
            size_t substitution = above[j - 1] + !same_letter(left[i - 1], right[j - 1]);
            row[j] = least(substitution, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(left[i - 1], right[j - 2]) &&
                same_letter(left[i - 2], right[j - 1]))
                row[j] = least(row[j], before[j - 2] + 1);
            best = least(best, row[j]);
        }
        if (best > limit)
            return limit + 1;
        size_t *spare = before;
        before = above;
        above = row;
        row = spare;
    }
    return least(above[columns], limit + 1);
}

const char *most_similar(const char *typed, const char *const *known, size_t count) {
    const char *best = NULL;
    size_t limit = strlen(typed) < 5 ? 1 : least(strlen(typed) / 3 + 1, 3), nearest = limit + 1;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(typed, known[i], limit);
        if (distance > limit && strlen(typed) > 3 && starts_with(known[i], typed))
            distance = limit;
        if (distance < nearest) {
            nearest = distance;
            best = known[i];
        }
    }
    return best;
}
