/* Most annotations are written many times, and normalising one takes much longer than recognising
 * it. Internal to this folder. */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "signatures/model/type.h"
#include "support/map.h"

/* A zeroed TypeMemo is empty. */
typedef struct TypeMemo {
    Map by_shape, by_spelling;
    Arena arena;
} TypeMemo;

/* As annotation_type. */
const Type *type_memo_of_tree(TypeMemo *memo, const PyNode *annotation);

/* The type of an annotation that is in canonical form already. */
const Type *type_memo_of_spelling(TypeMemo *memo, Str annotation);

void type_memo_free(TypeMemo *memo);
