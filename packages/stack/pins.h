/* Files that name the exact versions of a stack's packages. */
#pragma once

#include "packages/stack/stack.h"

/* Decides by the file's name, or else by its first lines. */
bool names_pins(const char *path);

/* Lists the packages that would be installed on Linux. What names no one release is a gap. */
MUST_CHECK Error *pins_read(const char *path, Stack *stack);
