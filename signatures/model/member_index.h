/* A cache that makes entity_member take constant time, for many lookups in one large entity. */
#pragma once

#include "signatures/model/entity.h"
#include "support/map.h"

/* A zeroed MemberIndex is empty. The entities must outlive it, unchanged. */
typedef struct MemberIndex {
    Map questions; /* (entity, kind) -> the number of lookups so far */
    Map numbers;   /* (entity, kind) -> 1 + the index of its table */
    VEC(Map) tables;
} MemberIndex;

const Member *member_index_find(MemberIndex *index, const Entity *entity, MemberKind kind,
                                Str name);
void member_index_free(MemberIndex *index);
