/* How a type of the old release relates to one of the new. */
#pragma once

#include "signatures/diff/comparison.h"

/* Which way values of the type flow decides which conversions are harmless. */
typedef enum TypeRole { ROLE_PARAMETER, ROLE_RESULT, ROLE_STORAGE, ROLE_TYPEDEF } TypeRole;

/*
 * Whether they are one type, however spelled. A typedef or tag that both name counts as the
 * same: a change to it is its own finding.
 */
bool types_equivalent(const Comparison *comparison, const Type *old, const Type *new);

/* What softens the change between two types that are not equivalent. */
Circumstances type_change_circumstances(const Comparison *comparison, const Type *old,
                                        const Type *new, TypeRole role);

/* In bytes; 0 if unknown. */
uint64_t type_size(const Comparison *comparison, Side side, const Type *type);

/* The struct, union or enum that the type holds whole, through typedefs and arrays; or NULL. */
const Entity *type_embedded_tag(const Comparison *comparison, Side side, const Type *type);
