/* A trail is the state of one name in each release of one history. */
#pragma once

#include "db/history/lookup.h"
#include "signatures/model/cxx/demangle.h"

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
typedef struct NameState {
    Presence presence;
    const Entity *entity; /* the entity with the name, if it is present */
    const Entity *holder; /* what `entity` resolves to, which holds the members */
    /* The rest is for Python only. There, `holder` stays set even if its parameter is absent. */
    const Member *member; /* the field or parameter */
    Str path;             /* the import path used in this release */
    Str home;             /* the canonical path: its definition, or the inheriting class's */
} NameState;

typedef struct Trail {
    Subject subject;
    const CatalogHistory *history;
    const char *namespace;
    NameState *states; /* one for each release of the history */
    size_t latest;     /* the last release that has the subject */
    bool is_public;    /* in any release */
} Trail;

typedef VEC(Trail) TrailVec;

/* Appends a trail for each history and non-Python namespace that ever has the subject. */
void trails_follow(Lookup *lookup, Subject subject, TrailVec *trails);

/* Likewise, but the trails' histories may be thin (thin.h), which is enough for trail_match. */
void trails_follow_thinly(Lookup *lookup, Str name, TrailVec *trails);

/* Appends the entities of a space that have the subject in a release. */
void subject_entities(Lookup *lookup, const StoredRelease *release, Space space,
                      const Subject *subject, EntityRefs *found);

/* Appends the trails in `found`. Private trails are omitted if there is a public one, unless the
 * query asks for them. */
void trails_prefer_public(Lookup *lookup, const TrailVec *found, TrailVec *trails);

static inline bool trail_is_python(const Trail *trail) {
    return trail->states[trail->latest].entity->space == SPACE_PYTHON;
}

/* The subject as users would type it. */
Str trail_spelling(const Trail *trail);

/* Converts a trail to a Match, with its periods but no events. */
Match trail_match(const Trail *trail);
