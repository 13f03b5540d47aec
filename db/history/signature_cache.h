/* Parses successive signatures of one name. A large class changes only a few members in each
 * release, so member lines that the previous signature had are not parsed again. */
#pragma once

#include "db/sql.h"

typedef struct MemberLine {
    size_t start, length; /* in the signature, from the line break before it */
} MemberLine;

/* A zeroed SignatureCache is empty. */
typedef struct SignatureCache {
    Text signature;
    VEC(MemberLine) lines;
    MemberList members; /* one for each line */
} SignatureCache;

/* Like signature_parse, but allocates the members in `arena`. */
MUST_CHECK Error *signature_cache_parse(SignatureCache *last, const char *signature, Arena *arena,
                                        Entity *entity);
void signature_cache_free(SignatureCache *last);
