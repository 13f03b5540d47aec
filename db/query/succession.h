/*
 * Reads the signatures that one name had in turn. A large class changes in most releases, but only
 * in a few members, so those that the last signature had too are not parsed again.
 */
#pragma once

#include "db/sql.h"

typedef struct MemberLine {
    size_t start, length; /* in the signature, from the line break before it */
} MemberLine;

/* A zeroed one has read nothing yet. */
typedef struct Succession {
    Text signature;
    VEC(MemberLine) lines;
    MemberList members; /* one for each line */
} Succession;

/* As signature_parse, with the members in the arena. */
MUST_CHECK Error *succession_parse(Succession *last, const char *signature, Arena *arena,
                                   Entity *entity);
void succession_free(Succession *last);
