#include "support/map.h"

#include "support/memory.h"

#include <stdlib.h>

struct MapSlot {
    uintptr_t key;
    MapValue value;
};

static struct MapSlot *probe(const Map *map, uintptr_t key) {
    uint64_t mixed = (uint64_t)key * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t i = (size_t)(mixed >> 32);; i++) {
        struct MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->key == key || slot->key == 0)
            return slot;
    }
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = memory_zeroed(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

MapValue *map_find(const Map *map, uintptr_t key) {
    if (!map->count)
        return NULL;
    struct MapSlot *slot = probe(map, key);
    return slot->key ? &slot->value : NULL;
}

MapValue *map_slot(Map *map, uintptr_t key) {
    if (map->count * 3 >= map->capacity * 2)
        grow(map);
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
