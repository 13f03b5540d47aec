/* Following one name through one history. */
#pragma once

#include "db/query/lookup.h"
#include "signatures/cxx/demangle.h"

/* What a user asked about. */
typedef struct Subject {
    Str name;
    Str member;                 /* a field or parameter */
    bool is_call;               /* typed as "name(member)" */
    Str node;                   /* only the symbol with this version node */
    bool tag_only;              /* as in "struct point" */
    const Demangled *signature; /* only this overload */
} Subject;

/* The subject in one release. */
typedef struct Sighting {
    Presence presence;
    const Entity *entity; /* if present: what has the name, */
    const Entity *holder; /* and what that resolves to, which holds the members */
    /* The rest is for Python, where the holder outlasts its parameter. */
    const Member *member; /* the field or parameter */
    Str path;             /* how this release is asked for the subject */
    Str home;             /* the same for all paths to it: where it is defined, or inherited to */
} Sighting;

typedef struct Trail {
    Subject subject;
    const History *history;
    const char *namespace;
    Sighting *sightings; /* one for each release of the history */
    size_t latest;       /* the last release that has the subject */
    bool is_public;      /* in any release */
} Trail;

typedef VEC(Trail) TrailVec;

/* Appends a trail for each history and namespace that ever has the subject, except Python. */
void trails_follow(Lookup *lookup, Subject subject, TrailVec *trails);

/* Appends the entities of a space that have the subject in a release. */
void subject_entities(Lookup *lookup, const StoredRelease *release, Space space,
                      const Subject *subject, EntityRefs *found);

/* Appends the found trails. Private ones count if no public one does, or the query asks for them.
 */
void trails_prefer_public(Lookup *lookup, const TrailVec *found, TrailVec *trails);

static inline bool trail_is_python(const Trail *trail) {
    return trail->sightings[trail->latest].entity->space == SPACE_PYTHON;
}

/* The subject as users would type it. */
Str trail_spelling(const Trail *trail);

/* A match with its periods. */
Match trail_match(const Trail *trail);
