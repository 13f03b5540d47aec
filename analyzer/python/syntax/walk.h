/* Small questions about syntax trees, and a walk over them. */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "support/vec.h"

typedef VEC(const PyNode *) PyNodes;

/* Appends the nodes of one kind among `list` and below it, in order. Unless `enters_definitions`,
 * it looks into no function, lambda or class. */
void py_find(const PyNode *list, PyKind kind, bool enters_definitions, PyNodes *found);

/* How often the bare name occurs in `node` and below it. */
size_t py_count_name(const PyNode *node, Str name);
/* The same for a list of nodes. */
size_t py_count_name_in(const PyNode *list, Str name);

/* The last name of `a.b.c` or of what `a.b.c(...)` calls or subscripts; "" if there is none. */
const char *leaf_name(const PyNode *expression);

/* The value of that keyword among a call's or a class's arguments, or NULL. */
const PyNode *keyword_argument(const PyNode *arguments, const char *keyword);

/* The statements after a docstring. */
static inline const PyNode *py_without_docstring(const PyNode *statements) {
    return statements && statements->kind == PY_STRING ? statements->next : statements;
}

/* These two take NULL. */
static inline bool py_is_name(const PyNode *node, const char *name) {
    return node && node->kind == PY_NAME && str_equal(node->text, name);
}

/* For `return`, `raise` and the other statements of kind PY_SIMPLE. */
static inline bool py_is_statement(const PyNode *node, const char *keyword) {
    return node && node->kind == PY_SIMPLE && str_equal(node->text, keyword);
}
