/* Prints expressions in a canonical form, whatever their original layout, quotes and
 * parentheses. */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "signatures/model/entity.h"

/* Equivalent, valid Python. NULL if `expression` is NULL. */
Str py_unparse(const PyNode *expression);

/* An annotation in canonical form: unquoted, without "typing.", with List as list, and with
 * Optional and Union as a sorted "A | B | None". NULL if `annotation` is NULL. */
Str py_unparse_annotation(const PyNode *annotation);

/* The same, as an entity's or a member's type. */
const Type *annotation_type(const PyNode *annotation);

/* "a.b.c" for a chain of names and attributes; else NULL. */
Str py_dotted_name(const PyNode *expression);

/* A PY_PARAMETER, with its annotation and default in those forms. */
Member py_parameter(const PyNode *node);
/* The same, if the type of its annotation is known already. */
Member py_typed_parameter(const PyNode *node, const Type *type);
