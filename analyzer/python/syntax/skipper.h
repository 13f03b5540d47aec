/* Passes over a function's body, which is most of any source, without parsing it. */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "analyzer/python/syntax/scanner.h"
#include "support/arena.h"

/*
 * Moves from just after the colon of a `def` in column `indent` to the end of the body's last
 * line, and fills `body`. `first` names the first parameter, or is NULL. Returns what is wrong, if
 * anything, with the cursor on that line.
 */
const char *py_skip_body(PyCursor *cursor, int indent, Str first, Arena *arena, PySkipped *body);
