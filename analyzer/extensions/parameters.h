/* The parameters of functions that no binding tool describes. */
#pragma once

#include "analyzer/extensions/objects.h"

/* Fills in `overloads` from the function's calling convention, its argument parser or its text
 * signature, if one of them tells. `scope` is its class or module. */
void function_find_parameters(Runtime *runtime, const Object *scope, Object *function);

/* A short constant as source would spell it; NULL for anything else. */
Str spell_constant(const Object *object);

/* The same, but "..." for anything else. */
Str spell_default(const Object *object);

/* An annotation in the canonical form if it is valid Python, and else as it is. Accepts NULL. */
const Type *type_from_text(Str text);

/* A parameter that can only be passed by position, named "arg0" and so on. */
Member unnamed_parameter(size_t position);
