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

/* Compares one pair. compare_conditions() covers those whose keys are equal. */
void compare_conditions_of(Comparison *comparison, Pair pair);

/* `f(Small auto x)` as `template <Small auto1> f(auto1 x)`. Any other function is returned as it
 * is. */
const Entity *with_invented_parameters(Comparison *comparison, const Entity *function);
