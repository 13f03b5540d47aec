/* The libraries and symbols that a consumer's binaries need, except from each other. */
#pragma once

#include "consumers/consumer.h"
#include "signatures/resolve/loader.h"

typedef struct BinaryImport {
    SymbolUse use;
    Str provider; /* the soname that is asked for its version node; or NULL */
} BinaryImport;

typedef struct BinaryNeeds {
    Str file, architecture;
    bool is_program;
    StrVec sonames;
    StrVec indirect_sonames;   /* needed through the consumer's own libraries */
    MemberVec nodes;           /* MEMBER_REQUIREMENT */
    VEC(BinaryImport) imports; /* strong ones only */
} BinaryNeeds;

typedef VEC(BinaryNeeds) BinaryNeedsVec;

/* Appends one item for each readable CONSUMER_BINARY; the others go into `gaps`. */
void binaries_read(const Consumer *consumer, BinaryNeedsVec *binaries, GapVec *gaps);
void binary_needs_free(BinaryNeeds *binary);
void binaries_free(BinaryNeedsVec *binaries);
