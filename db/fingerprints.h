/* Hashes that show which entities two releases share, without loading the stored one. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/text.h"

#include <xxhash.h>

typedef XXH128_canonical_t Digest;

/* A hash of an entity's key and signature, excluding its line. Never 0. */
typedef uint64_t Fingerprint;

typedef struct Fingerprints {
    Digest release;            /* of all content, excluding origin and date */
    VEC(Fingerprint) entities; /* in the snapshot's order */
} Fingerprints;

Fingerprints fingerprints_of(const Snapshot *snapshot);
void fingerprints_free(Fingerprints *fingerprints);

/* Hashes an entity's key and signature. */
XXH128_hash_t entity_hash(const Entity *entity, Text *scratch);

static inline Fingerprint fingerprint_of(XXH128_hash_t entity) {
    return entity.low64 | 1;
}

/* Works out a release's digest piece by piece: start with the snapshot's release and gaps, then add
 * its entities in order. release_hash_end frees the state. */
typedef XXH3_state_t ReleaseHash;
ReleaseHash *release_hash_start(const Snapshot *snapshot);
void release_hash_add(ReleaseHash *hash, XXH128_hash_t entity, uint32_t line);
Digest release_hash_end(ReleaseHash *hash);
