/* Expressions as text, in one spelling whatever their layout, quotes and parentheses were. */
#pragma once

#include "analyzer/python/syntax/ast.h"

/* Valid Python that means the same. NULL for NULL. */
Str py_unparse(const PyNode *expression);

/*
 * An annotation in one spelling for each type: unquoted, without "typing.", with List as list,
 * and with Optional and Union as a sorted "A | B | None". NULL for NULL.
 */
Str py_unparse_annotation(const PyNode *annotation);

/* "a.b.c" for a chain of names and attributes; else NULL. */
Str py_dotted_name(const PyNode *expression);
