/* The state of one query: cached lookups of stored entities by name and release. */
#pragma once

#include "db/history/name_spans.h"
#include "signatures/resolve/release_view.h"

/* The names that were looked up. */
typedef struct Watch {
    StrVec names;
    Map seen;
} Watch;

typedef VEC(const CatalogHistory *) HistoryRefs;

typedef struct Lookup {
    Db *db;
    const Query *query;
    Answer *answer; /* its arena holds the entities */
    Catalog *catalog;
    Map spans_by_name;
    Map children_by_name;
    Map names_by_space;
    Map names_by_leaf;
    Map holders_by_member;
    Map missing_by_history;
    Map landmarks_by_history;
    Map noted_packages;
    Watch *watched; /* may be NULL */
    Map views_by_release;
    VEC(struct StoredView *) views;
} Lookup;

/* Reads the catalog, and sets the answer's question and its count of searched histories. */
Lookup lookup_start(Db *db, const Query *query, Answer *answer);
void lookup_free(Lookup *lookup);

/* Adds the package to `answer->stale` if another DIFF_VERSION made its stored changes. */
void lookup_note_stale(Lookup *lookup, Str package);

/* Appends, sorted, the qualified names that end in `leaf`, unless the query leaves them out. */
void lookup_by_leaf(Lookup *lookup, const char *leaf, StrVec *names);

/* Whether the query selects the history. */
bool lookup_covers(const Lookup *lookup, const CatalogHistory *history);

SpanList lookup_spans(Lookup *lookup, Str name);

/* Appends, in order, the selected histories of each package that ever has one of the names: in its
 * Python, or in any other space. */
void lookup_histories(Lookup *lookup, StrList names, bool of_python, HistoryRefs *found);

/* Whether any release has the name in this space. */
bool lookup_knows(Lookup *lookup, Space space, Str name);

/* Appends the non-foreign entities with this name, in order of scope. Their lines are not
 * loaded. */
void lookup_named(Lookup *lookup, const StoredRelease *release, Space space, Str name,
                  EntityRefs *found);

/* The entity with this key, even a foreign one; or NULL. */
const Entity *lookup_find(Lookup *lookup, const StoredRelease *release, Space space, Str name,
                          Str scope);

/* What a macro or typedef names directly; NULL for anything else. */
const Entity *lookup_target(Lookup *lookup, const StoredRelease *release, const Entity *entity);

/* Follows lookup_target to its end. */
const Entity *lookup_resolve(Lookup *lookup, const StoredRelease *release, const Entity *entity);

/* The names stored under `name` in any release: an enum's enumerators, a definition's aliases, or a
 * C++ name's symbols. */
StrList lookup_children(Lookup *lookup, Str name);

/* Appends the enumerators of an enum. */
void lookup_enumerators(Lookup *lookup, const StoredRelease *release, const Entity *owner,
                        EntityRefs *found);

/* Views of a stored release, or of just its Python, for the resolver. Entities load lazily. */
ReleaseView lookup_view(Lookup *lookup, const StoredRelease *release);
PythonView *lookup_python(Lookup *lookup, const StoredRelease *release);
