/* Following one name through one history. */
#pragma once

#include "db/lookup.h"

/* What a user asked about. */
typedef struct Subject {
    Str name;
    Str member;    /* a field or parameter */
    Str node;      /* only the symbol with this version node */
    bool tag_only; /* as in "struct point" */
} Subject;

/* The subject in one release. */
typedef struct Sighting {
    Presence presence;
    const Entity *entity; /* if present: what has the name, */
    const Entity *holder; /* and what that resolves to, which holds the members */
} Sighting;

typedef struct Trail {
    Subject subject;
    const History *history;
    const char *namespace;
    Sighting *sightings; /* one for each release of the history */
    size_t latest;       /* the last release that has the subject */
} Trail;

typedef VEC(Trail) TrailVec;

/* Appends a trail for each history and namespace that ever has the subject. */
void trails_follow(Lookup *lookup, Subject subject, TrailVec *trails);

/* Appends the entities of a space that have the subject in a release. */
void subject_entities(Lookup *lookup, const StoredRelease *release, Space space,
                      const Subject *subject, EntityRefs *found);

/* Whether any release offers the subject as public. */
bool trail_is_public(const Trail *trail);

/* A match with its periods. */
Match trail_match(const Trail *trail);
