#include "analyzer/python/type_memo.h"

#include "analyzer/python/syntax/unparse.h"

#include <string.h>

enum { MOST_WORDS = 48 };

/* A small tree in prefix order, with two words for each node. */
typedef struct Shape {
    const Type *type;
    size_t count;
    uintptr_t words[MOST_WORDS];
} Shape;

/* False if the list is too large, or has what is unusual in an annotation. */
static bool add_nodes(Shape *shape, const PyNode *list, bool is_list) {
    for (const PyNode *node = list; node; node = is_list ? node->next : NULL) {
        if (shape->count == MOST_WORDS || node->annotation || node->body || node->otherwise)
            return false;
        unsigned links = (node->target ? 1U : 0) | (node->value ? 2U : 0) | (node->items ? 4U : 0) |
                         (is_list && node->next ? 8U : 0);
        shape->words[shape->count++] = (uintptr_t)node->text;
        shape->words[shape->count++] = (links << 8 | node->kind) << 8 | node->flags;
        if ((node->target && !add_nodes(shape, node->target, true)) ||
            (node->value && !add_nodes(shape, node->value, true)) ||
            (node->items && !add_nodes(shape, node->items, true)))
            return false;
    }
    return true;
}

const Type *type_memo_of_tree(TypeMemo *memo, const PyNode *annotation) {
    Shape shape; /* not zeroed, as most of it goes unused */
    shape.count = 0;
    if (!annotation || !add_nodes(&shape, annotation, false))
        return annotation_type(annotation);
    uint64_t hash = 0;
    for (size_t i = 0; i < shape.count; i++)
        hash = (hash ^ hash >> 29 ^ shape.words[i]) * 0x9E3779B97F4A7C15U;
    MapValue *slot = map_slot(&memo->by_shape, (uintptr_t)hash | 1);
    const Shape *known = slot->constant;
    size_t size = shape.count * sizeof *shape.words;
    if (known && known->count == shape.count && memcmp(known->words, shape.words, size) == 0)
        return known->type;
    shape.type = annotation_type(annotation);
    slot->constant = arena_copy(&memo->arena, &shape, offsetof(Shape, words) + size);
    return shape.type;
}

const Type *type_memo_of_spelling(TypeMemo *memo, Str annotation) {
    MapValue *known = map_slot(&memo->by_spelling, (uintptr_t)annotation);
    if (!known->constant)
        known->constant = type_named(TYPE_VERBATIM, annotation);
    return known->constant;
}

void type_memo_free(TypeMemo *memo) {
    map_free(&memo->by_shape);
    map_free(&memo->by_spelling);
    arena_free(&memo->arena);
}
