/* Arranges a diff's changes for a report: by severity, with one block for each cause. */
#pragma once

#include "signatures/diff/diff.h"

typedef VEC(const Change *) ChangeRefs;

typedef struct Block {
    Severity severity;
    bool is_public, is_accepted;
    /* A group holds similar changes to many names. Any other block holds the changes to one
     * name. */
    bool is_group;
    Str place; /* what a group's changes share: a header, enum, library or member; may be NULL */
    ChangeRefs changes;
} Block;

typedef struct Outline {
    VEC(Block) blocks;             /* public, accepted, then private; each worst first */
    size_t counts[SEVERITY_COUNT]; /* of public changes that are not accepted */
    size_t kind_counts[SEVERITY_COUNT][CHANGE_KIND_COUNT];
    size_t private_count;
} Outline;

/* With `grouped` false, every name has its own block. */
Outline outline_diff(const Diff *diff, bool with_private, bool grouped);
void outline_free(Outline *outline);

/* What a block's changes have in common, or add up to. */
typedef struct BlockDigest {
    unsigned impact;             /* the union over the changes */
    Circumstances circumstances; /* those that every change has */
    StrList affects;             /* the longest list */
} BlockDigest;

BlockDigest block_digest(const Block *block);

/* Words the details of a block's changes, without duplicates; NULL if there are none. */
Str block_details(const Block *block);

/* "30 function-removed", "2 field-added", most frequent first. The caller frees the vector. */
StrVec outline_kinds(const Outline *outline, Severity severity);
