/* Skips a function's body without parsing it. This saves most of the time, as bodies are most
 * code. */
#pragma once

#include "analyzer/python/syntax/ast.h"
#include "analyzer/python/syntax/scanner.h"
#include "support/arena.h"

/* Moves from just after the colon of a `def` with that `indent` to the end of the body's last line,
 * and fills `body`. `first` names the first parameter, or is NULL. Returns NULL, or an error
 * message with the cursor on the offending line. */
const char *py_skip_body(PyCursor *cursor, PyIndent indent, Str first, Arena *arena,
                         PySkipped *body);
