/* What a consumer's binaries ask of the loader, less what they provide for each other. */
#pragma once

#include "analyzer/usage/consumer.h"
#include "signatures/snapshot.h"

typedef struct BinaryImport {
    Str symbol;
    Str node, provider; /* its version, and the soname that is asked for it; or NULL */
} BinaryImport;

typedef struct BinaryNeeds {
    Str file, architecture;
    StrVec sonames;
    MemberVec nodes;           /* MEMBER_REQUIREMENT */
    VEC(BinaryImport) imports; /* strong ones only */
} BinaryNeeds;

typedef VEC(BinaryNeeds) BinaryNeedsVec;

/* Appends one item for each readable CONSUMER_BINARY; the others go into `gaps`. */
void binaries_read(const Consumer *consumer, BinaryNeedsVec *binaries, GapVec *gaps);
void binaries_free(BinaryNeedsVec *binaries);
