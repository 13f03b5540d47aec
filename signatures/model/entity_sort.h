/* Sorts many entities without following two pointers to each name for every comparison. */
#pragma once

#include "signatures/model/entity.h"

typedef struct SortedEntity {
    const Entity *entity;
    uint64_t rank; /* scratch space for the sort */
} SortedEntity;

/* `compare` takes pointers to SortedEntity, and must order by space and then by name first. */
void entities_sort(SortedEntity *items, size_t count, int (*compare)(const void *, const void *));
