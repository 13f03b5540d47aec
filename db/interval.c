#include "db/interval.h"

#include "signatures/version.h"

#include <stdlib.h>
#include <string.h>

MissingList missing_between(Lookup *lookup, const History *history, size_t old, size_t new) {
    AUTO_VEC MissingVec all = {0};
    if (db_missing(lookup->db, history->package, &all))
        return (MissingList){0}; /* the failure stays with the database */
    Str first = release_version(history->releases.items[old]);
    Str last = release_version(history->releases.items[new]);
    size_t count = 0;
    FOR_EACH (missing, all)
        if (version_compare(first, missing->version) < 0 &&
            version_compare(missing->version, last) < 0)
            all.items[count++] = *missing;
    return (MissingList){arena_copy(&lookup->answer->arena, all.items, count * sizeof(Missing)),
                         count};
}

/* Steps over one of a version's leading numbers. Zero once they have run out. */
static unsigned long take_number(const char **at) {
    if (!is_digit(**at))
        return 0;
    char *end = NULL;
    unsigned long number = strtoul(*at, &end, 10);
    *at = end + (*end == '.');
    return number;
}

static bool skips_numbers(const char *old, const char *new) {
    enum { PATCH = 2, LARGEST_PATCH = 20 }; /* a larger third number counts builds */
    for (int place = 0; place <= PATCH; place++) {
        unsigned long from = take_number(&old), to = take_number(&new);
        if (from == to)
            continue;
        if (to < from || (place == PATCH && to > LARGEST_PATCH))
            return false;
        return to - from > 1 || (place == 0 && take_number(&new) > 0);
    }
    return false;
}

/* The origin of a release from git is its commit's SHA-1 or SHA-256. */
static bool is_commit(Str origin) {
    enum { SHORTEST_NAME = 40 };
    return origin && str_length(origin) >= SHORTEST_NAME &&
           !origin[strspn(origin, "0123456789abcdef")];
}

Interval interval_between(Lookup *lookup, const History *history, size_t old, size_t new) {
    const Release *before = &history->releases.items[old]->listed.release;
    const Release *after = &history->releases.items[new]->listed.release;
    AUTO_VEC StrVec undecided = {0};
    bool skips = false;
    for (size_t i = old + 1; i <= new; i++) {
        Str version = release_version(history->releases.items[i]);
        skips |= skips_numbers(release_version(history->releases.items[i - 1]), version);
        if (i < new)
            VEC_PUSH(&undecided, version);
    }
    MissingList missing = missing_between(lookup, history, old, new);
    return (Interval){
        .date = after->date,
        .commit = is_commit(after->origin) ? after->origin : NULL,
        .missing = missing,
        .skips_numbers = skips && !missing.count &&
                         !SQL_NUMBER(lookup->db, "SELECT 1 FROM tracked WHERE package = ?",
                                     SQL_TEXT(history->package)),
        .undecided = {arena_copy(&lookup->answer->arena, undecided.items,
                                 undecided.count * sizeof(Str)),
                      undecided.count},
        .reading = reading_differences(before, after),
    };
}
