/* Releases to look names up in, one at a time, whether they are stored or in memory. */
#pragma once

#include "signatures/python/resolve.h"

typedef struct ShelvedRelease {
    const Release *release;
    PythonView *python;
    /* Use shelved_named. */
    void (*named)(const struct ShelvedRelease *shelved, Space space, Str name, EntityRefs *found);
    void *source;
    const void *handle;
    /* Appends the symbols of a qualified C++ name; some may be other releases'. */
    void (*symbols_of)(const struct ShelvedRelease *shelved, Str name, StrVec *symbols);
} ShelvedRelease;

/* One history. */
typedef struct Shelf {
    Str package, variant;
    VEC(ShelvedRelease) releases; /* oldest first */
} Shelf;

typedef VEC(Shelf) ShelfVec;

/* Appends the package's own entities of this name. They live as long as the shelf. */
static inline void shelved_named(const ShelvedRelease *shelved, Space space, Str name,
                                 EntityRefs *found) {
    shelved->named(shelved, space, name, found);
}

static inline bool shelved_has(const ShelvedRelease *shelved, Evidence evidence) {
    return (shelved->release->evidence & evidence) != 0;
}

/* The first entity of this name, or NULL. */
const Entity *shelved_first(const ShelvedRelease *shelved, Space space, Str name);

/* `python` is a view of the snapshot; both must outlive the result. */
ShelvedRelease shelve_snapshot(const Snapshot *snapshot, PythonView *python);
