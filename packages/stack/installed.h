/* Lists the packages that are installed in the places of a layout. */
#pragma once

#include "packages/stack/layout.h"
#include "packages/stack/stack.h"

/* Fills a zeroed stack. What cannot be read is a gap. */
void installed_read(const Layout *layout, Stack *stack);

/* Fills the `hashes` of the files that several packages list. */
void installed_hash_shared_files(Stack *stack);

/* The Python that most of the compiled packages were built for; NULL if none tells. */
Str installed_python(const Stack *stack, bool *is_unanimous);
