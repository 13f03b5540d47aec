/* The entities and gaps of one release. Extractors add to it; snapshot_finish indexes it. */
#pragma once

#include "signatures/model/entity.h"
#include "signatures/model/requirements.h"
#include "support/arena.h"
#include "support/error.h"
#include "support/map.h"

/* Raise this when an extractor's output changes for the same input. Give each new space, kind or
 * flag the new version in its table, so that snapshot_as_of can strip it for older snapshots. */
enum { EXTRACTOR_VERSION = 9 };

/* Something that could not be read or compared. Never a change. */
typedef struct Gap {
    Evidence evidence;
    Str subject; /* a file or library; NULL for the whole release */
    Str reason;
} Gap;

typedef VEC(Gap) GapVec;

/* What identifies a release and how it was read. Any string may be NULL. */
typedef struct Release {
    Str package, version;
    Str variant;       /* by default the architecture; NULL for a release without binaries */
    Str origin;        /* the registry's file or build, as "nccl-2.27.3.1-h03a54cd_0.conda" */
    Str date;          /* of publication, as "2025-06-12"; like `origin`, not in the digest */
    unsigned evidence; /* Evidence bits */
    /* Evidence that is still to be read: a question did not need it, or this machine failed at it.
     * Only the database keeps this. */
    unsigned unfinished;
    unsigned extractor;
    Str parser;      /* which libclang read the headers */
    Str parse_flags; /* the user's -D, --lang and --std */
} Release;

/* A fuller reading may take such a release's place. */
static inline bool release_is_provisional(const Release *release) {
    return release->unfinished != 0;
}

typedef struct Snapshot {
    Release release;
    ReleaseRequirements requirements; /* its list lives in `arena` */
    GapVec gaps;
    VEC(Entity) entities;
    Arena arena;
    Map first_named[SPACE_COUNT]; /* name -> its first entity */
    EntityList spaces[SPACE_COUNT];
} Snapshot;

/* A zeroed Snapshot is empty. */
void snapshot_free(Snapshot *snapshot);

/* Copies the entity and its members. The result is valid until the next addition. */
Entity *snapshot_add(Snapshot *snapshot, const Entity *entity);

void snapshot_add_gap(Snapshot *snapshot, Evidence evidence, Str subject, Str reason);

/* Marks the evidence as unfinished if another try may succeed. `failure` may be NULL. */
void snapshot_note_failure(Snapshot *snapshot, Evidence evidence, const Error *failure);

/* Copies in the entities, gaps and evidence of `other`. */
void snapshot_absorb(Snapshot *snapshot, const Snapshot *other);

/* Drops the entities and gaps from all other kinds of evidence, then calls snapshot_finish. */
void snapshot_keep_evidence(Snapshot *snapshot, unsigned evidence);

/*
 * Sorts by key and builds the index. Of entities with one key, the best informed stays (the
 * package's own over a foreign one, a definition over an opaque or unreadable one), then the first
 * added. The functions below need a finished snapshot.
 */
void snapshot_finish(Snapshot *snapshot);

/* All entities with the name, in order of scope. */
EntityList snapshot_named(const Snapshot *snapshot, Space space, Str name);
/* The entity with exactly this key, or NULL. */
const Entity *snapshot_find(const Snapshot *snapshot, Space space, Str name, Str scope);

/* The typedef, struct, union or enum that a leaf type names; NULL if there is none. */
const Entity *snapshot_find_type(const Snapshot *snapshot, Space space, const Type *type);

/* The enum of an enumerator, NULL if there is none; any other entity itself. */
const Entity *snapshot_enum_or_self(const Snapshot *snapshot, const Entity *entity);

/* Follows typedefs and drops qualifiers, until the type is neither. */
const Type *snapshot_resolve_type(const Snapshot *snapshot, Space space, const Type *type);
