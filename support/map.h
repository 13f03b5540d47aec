/*
 * A hash map from a non-zero word (a Str, another pointer, a file offset) to a pointer or a
 * number. A zeroed Map is empty. It has no iteration, because its order would depend on addresses.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef union MapValue {
    void *pointer;
    const void *constant;
    size_t number;
} MapValue;

typedef struct Map {
    struct MapSlot *slots;
    size_t capacity, count;
} Map;

/* The value under `key`, or NULL. Valid until the next insertion. */
MapValue *map_find(const Map *map, uintptr_t key);

/* The value under `key`, inserted as zero if it was missing. Valid until the next insertion. */
__attribute__((returns_nonnull)) MapValue *map_slot(Map *map, uintptr_t key);

/* Makes room for `count` keys in all, which saves growing step by step. */
void map_reserve(Map *map, size_t count);

/* Starts loading what a lookup of `key` will read. In a large map, that wait is most of its cost.
 */
void map_prefetch(const Map *map, const void *key);

void map_free(Map *map);

static inline void *map_get(const Map *map, const void *key) {
    MapValue *value = map_find(map, (uintptr_t)key);
    return value ? value->pointer : NULL;
}

static inline void map_put(Map *map, const void *key, const void *value) {
    map_slot(map, (uintptr_t)key)->constant = value;
}

/* The number under `key`, or 0. */
static inline size_t map_number(const Map *map, const void *key) {
    MapValue *value = map_find(map, (uintptr_t)key);
    return value ? value->number : 0;
}

static inline size_t *map_counter(Map *map, const void *key) {
    return &map_slot(map, (uintptr_t)key)->number;
}

static inline bool map_has(const Map *map, const void *key) {
    return map_find(map, (uintptr_t)key) != NULL;
}

/* Uses the map as a set; returns whether `key` is new. */
static inline bool map_add(Map *map, const void *key) {
    size_t before = map->count;
    map_slot(map, (uintptr_t)key);
    return map->count > before;
}

/* For a lazily built index: true on the first call only. Inserts a marker key into the map. */
static inline bool map_needs_filling(Map *index) {
    return map_add(index, index);
}
