/* Compares a type of the old release with a type of the new release. */
#pragma once

#include "signatures/diff/comparison.h"

/* Where a type is used. The direction of data flow decides which conversions are harmless. */
typedef enum TypeRole { ROLE_PARAMETER, ROLE_RESULT, ROLE_STORAGE, ROLE_TYPEDEF } TypeRole;

/* Whether the types are the same, however spelled. A typedef or tag that both types name counts as
 * equal, because a change to it is reported separately. */
bool types_equivalent(const Comparison *comparison, const Type *old, const Type *new);

/* The circumstances that soften the change between two types that are not equivalent. */
Circumstances type_change_circumstances(const Comparison *comparison, const Type *old,
                                        const Type *new, TypeRole role);

/* In bytes; 0 if unknown. */
uint64_t type_size(const Comparison *comparison, Side side, const Type *type);

/* The struct, union or enum that the type holds by value, through typedefs and arrays; or NULL. */
const Entity *type_embedded_tag(const Comparison *comparison, Side side, const Type *type);
