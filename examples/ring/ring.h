/* A fixed-size queue of integers: a small library that guards its interface with sigtrail. */
#pragma once

#include <stdbool.h>

enum { RING_CAPACITY = 16 };

struct ring {
    int head;
    int count;
    int values[RING_CAPACITY];
};

bool ring_push(struct ring *ring, int value);
bool ring_pop(struct ring *ring, int *value);
