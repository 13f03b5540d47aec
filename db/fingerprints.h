/* Hashes that tell what two releases share, without reading any of it back. */
#pragma once

#include "db/pool.h"
#include "signatures/snapshot.h"

/* Of an entity's key and signature, but not of its line. Never 0. */
typedef uint64_t Fingerprint;

typedef struct Fingerprints {
    Digest release;            /* of all content, wherever it was downloaded from */
    VEC(Fingerprint) entities; /* in the snapshot's order */
} Fingerprints;

Fingerprints fingerprints_of(const Snapshot *snapshot);
void fingerprints_free(Fingerprints *fingerprints);
