#include "support/map.h"

#include "support/memory.h"

#include <stdlib.h>

enum { LEAST_CAPACITY = 16 };

struct MapSlot {
    uintptr_t key;
    MapValue value;
};

static size_t first_index(uintptr_t key) {
    return (size_t)((uint64_t)key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

static struct MapSlot *probe(const Map *map, uintptr_t key) {
    for (size_t i = first_index(key);; i++) {
        struct MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->key == key || slot->key == 0)
            return slot;
    }
}

static void resize(Map *map, size_t capacity) {
    Map old = *map;
    map->capacity = capacity;
    map->slots = memory_populated(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void map_reserve(Map *map, size_t count) {
    size_t capacity = LEAST_CAPACITY;
    while (count * 3 > capacity * 2)
        capacity *= 2;
    if (count && capacity > map->capacity)
        resize(map, capacity);
}

void map_prefetch(const Map *map, const void *key) {
    if (map->capacity)
        __builtin_prefetch(&map->slots[first_index((uintptr_t)key) & (map->capacity - 1)]);
}

MapValue *map_find(const Map *map, uintptr_t key) {
    if (!map->count)
        return NULL;
    struct MapSlot *slot = probe(map, key);
    return slot->key ? &slot->value : NULL;
}

MapValue *map_slot(Map *map, uintptr_t key) {
    if (map->count * 3 >= map->capacity * 2)
        resize(map, map->capacity ? map->capacity * 2 : LEAST_CAPACITY);
    struct MapSlot *slot = probe(map, key);
    if (!slot->key) {
        slot->key = key;
        map->count++;
    }
    return &slot->value;
}

void map_free(Map *map) {
    free(map->slots);
    *map = (Map){0};
}
