/* Lists the Python definitions that share a last name such as "forward", from their own spans
 * alone. That is cheap enough for thousands, of which a query then follows the few that matter. */
#pragma once

#include "db/history/lookup.h"

/* A stored path, and a release in which it has a signature that it lacked just before. */
typedef struct Occurrence {
    Str path;
    const StoredRelease *release;
    StoredSignature signature;
} Occurrence;

/* The paths of one package that end in the same two names, and so may be one definition. */
typedef struct Namesake {
    const char *name; /* "Class.method" or "module.function" */
    struct {
        const Occurrence *items;
        size_t count;
    } occurrences;
    size_t releases; /* how many have one of the paths */
    bool is_current; /* the last release of some series has one */
} Namesake;

typedef VEC(Namesake) NamesakeVec;

/* Re-exports are left out. The occurrences live as long as the answer. */
void python_namesakes(Lookup *lookup, Str leaf, NamesakeVec *namesakes);

/* Adds its paths to a set, such as a query's `without_paths`. */
void namesake_add_paths(const Namesake *namesake, Map *paths);
