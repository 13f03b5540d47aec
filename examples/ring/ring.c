#include "ring.h"

bool ring_push(struct ring *ring, int value) {
    if (ring->count == RING_CAPACITY)
        return false;
    ring->values[(ring->head + ring->count++) % RING_CAPACITY] = value;
    return true;
}

bool ring_pop(struct ring *ring, int *value) {
    if (!ring->count)
        return false;
    *value = ring->values[ring->head];
    ring->head = (ring->head + 1) % RING_CAPACITY;
    ring->count--;
    return true;
}
