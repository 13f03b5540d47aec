/* Hashes that show which entities two releases share, without loading the stored one. */
#pragma once

#include "db/pool.h"
#include "signatures/model/snapshot.h"

/* A hash of an entity's key and signature, excluding its line. Never 0. */
typedef uint64_t Fingerprint;

typedef struct Fingerprints {
    Digest release;            /* of all content, excluding origin and date */
    VEC(Fingerprint) entities; /* in the snapshot's order */
} Fingerprints;

Fingerprints fingerprints_of(const Snapshot *snapshot);
void fingerprints_free(Fingerprints *fingerprints);
