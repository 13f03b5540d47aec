/* entity_member in constant time, for whoever asks one entity about many names. */
#pragma once

#include "signatures/entity.h"
#include "support/map.h"

/* A zeroed MemberIndex is empty. The entities must outlive it, unchanged. */
typedef struct MemberIndex {
    Map questions; /* an entity and a kind -> how often it was asked about */
    Map numbers;   /* the same -> 1 + the index of its table */
    VEC(Map) tables;
} MemberIndex;

const Member *member_index_find(MemberIndex *index, const Entity *entity, MemberKind kind,
                                Str name);
void member_index_free(MemberIndex *index);
