/* Growable arrays. A zeroed VEC is empty; pushing may move the items. */
#pragma once

#include "support/memory.h"

#include <stddef.h>

#define VEC(Item)                                                                                  \
    struct {                                                                                       \
        Item *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Frees a VEC's items, which are its first field, when the scope ends. */
#define AUTO_VEC AUTO(memory_release)

/* The item is variadic only so that a compound literal's commas need no parentheses. */
#define VEC_PUSH(vec, ...)                                                                         \
    do {                                                                                           \
        __typeof__(*(vec)->items) pushed_ = __VA_ARGS__;                                           \
        (vec)->items = vec_reserve((vec)->items, &(vec)->capacity, (vec)->count + 1,               \
                                   sizeof(__typeof__(pushed_)));                                   \
        (vec)->items[(vec)->count++] = pushed_;                                                    \
    } while (0)

#define VEC_LAST(vec) ((vec).items[(vec).count - 1])

#define VEC_SORT(vec, compare)                                                                     \
    vec_sort((vec)->items, (vec)->count, sizeof(__typeof__(*(vec)->items)), compare)

#define VEC_FREE(vec)                                                                              \
    do {                                                                                           \
        memory_release(&(vec)->items);                                                             \
        (vec)->items = NULL;                                                                       \
        (vec)->count = (vec)->capacity = 0;                                                        \
    } while (0)

/* Iterates by pointer over any struct with `items` and `count`. Do not push inside the loop. */
#define FOR_EACH(item, list)                                                                       \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         (item) && (item) < (list).items + (list).count; (item)++)

__attribute__((returns_nonnull)) void *vec_grow(void *items, size_t *capacity, size_t needed,
                                                size_t item_size);

/* Returns `items`, reallocated if necessary to hold `needed` items, and updates `*capacity`. */
static inline void *vec_reserve(void *items, size_t *capacity, size_t needed, size_t item_size) {
    return items && needed <= *capacity ? items : vec_grow(items, capacity, needed, item_size);
}

void vec_sort(void *items, size_t count, size_t item_size,
              int (*compare)(const void *, const void *));

/* -1, 0 or 1, for writing comparators. */
#define ORDER_OF(left, right) (((left) > (right)) - ((left) < (right)))
