/* Compares what only headers say of a declaration: who may use it, and how it differs under other
 * macros. */
#pragma once

#include "signatures/diff/comparison.h"

/* conditions.c: conditions, CUDA's spaces, constraints and linkage. */
void compare_conditions(Comparison *comparison);

/* variants.c: call after the default declarations were compared, from change `first` on. */
void compare_variants(Comparison *comparison, size_t first);

/* constraints.c */
void compare_constraints(Comparison *comparison, Pair pair);

/* declarations.c: compares the entities that have one name. */
void compare_named(Comparison *comparison, EntityList old, EntityList new);
