/* What one query reads: the entities that have a given name, release by release. */
#pragma once

#include "db/catalog.h"
#include "signatures/python/resolve.h"

typedef struct Lookup {
    Db *db;
    const Query *query;
    Answer *answer; /* its arena holds the entities */
    Catalog catalog;
    Map spans_by_name;
    Map children_by_name;
    Map holders_by_member;
    Map missing_by_history;
    struct ReleaseView *views; /* one for each release of the catalog */
} Lookup;

/* Reads the catalog, and tells the answer what there is to search. */
Lookup lookup_start(Db *db, const Query *query, Answer *answer);
void lookup_free(Lookup *lookup);

/* Whether the query selects the history. */
bool lookup_covers(const Lookup *lookup, const History *history);

/* Whether any release has the name in this space. */
bool lookup_knows(Lookup *lookup, Space space, Str name);

/* Appends the package's own entities of this name, by scope. They have no line. */
void lookup_named(Lookup *lookup, const StoredRelease *release, Space space, Str name,
                  EntityRefs *found);

/* The entity with this key, even a foreign one; or NULL. */
const Entity *lookup_find(Lookup *lookup, const StoredRelease *release, Space space, Str name,
                          Str scope);

/* What a macro or typedef names directly; NULL for anything else. */
const Entity *lookup_target(Lookup *lookup, const StoredRelease *release, const Entity *entity);

/* Follows lookup_target to its end. */
const Entity *lookup_resolve(Lookup *lookup, const StoredRelease *release, const Entity *entity);

/* The names that some release files under this one: an enum's enumerators, a definition's aliases,
 * a C++ name's symbols.
 */
StrList lookup_children(Lookup *lookup, Str name);

/* Appends the enumerators of an enum. */
void lookup_enumerators(Lookup *lookup, const StoredRelease *release, const Entity *owner,
                        EntityRefs *found);

/* A release's Python entities, read as they are asked for. */
PythonView *lookup_python(Lookup *lookup, const StoredRelease *release);
