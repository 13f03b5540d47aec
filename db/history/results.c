#include "db/history/results.h"

#include "db/names.h"
#include "db/pool.h"
#include "db/spans.h"

#include <string.h>

/* Whether the piece is the first line of a function whose target has this last name. */
static size_t returns_class(const char *piece, size_t size, const void *class) {
    static const char kind[] = "function ", field[] = " target=";
    const char *target = size > strlen(kind) && memcmp(piece, kind, strlen(kind)) == 0
                             ? memmem(piece, size, field, strlen(field))
                             : NULL;
    if (!target)
        return false;
    target += strlen(field);
    const char *end = memchr(target, ' ', size - (size_t)(target - piece));
    end = end ? end : piece + size;
    const char *dot = memrchr(target, '.', (size_t)(end - target));
    const char *leaf = dot ? dot + 1 : target;
    return str_find(leaf, (size_t)(end - leaf)) == class;
}

Error *db_changed_results(Db *db, Str class, StrVec *functions) {
    enum { RETURNS_IT = 1, RETURNS_OTHER = 2 };
    AUTO(map_free) Map returning = {0};
    pool_scan(db, returns_class, class, &returning);
    AUTO(rows_close) Rows rows =
        SQL_QUERY(db, "SELECT name, series, scope, signature FROM spans WHERE +space = " SPACE_IDS(
                          "'python'") " ORDER BY series, name, space, scope");
    RowId key[3] = {0};
    for (unsigned seen = 0; returning.count && rows_next(&rows);) {
        for (int i = 0; i < (int)COUNT_OF(key); i++) {
            seen = key[i] == row_number(&rows, i) ? seen : 0;
            key[i] = row_number(&rows, i);
        }
        seen |= pool_bits_of(&returning, row_number(&rows, 3)) ? RETURNS_IT : RETURNS_OTHER;
        if (seen == (RETURNS_IT | RETURNS_OTHER) && row_name(&rows, 0))
            VEC_PUSH(functions, row_name(&rows, 0));
    }
    str_sort_unique(functions);
    return db->error;
}
