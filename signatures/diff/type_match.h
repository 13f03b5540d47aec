/* Compares a type of the old release with a type of the new release. */
#pragma once

#include "signatures/diff/comparison.h"
#include "signatures/model/builtin.h"

/* Where a type is used. The direction of data flow decides which conversions are harmless. */
typedef enum TypeRole { ROLE_PARAMETER, ROLE_RESULT, ROLE_STORAGE, ROLE_TYPEDEF } TypeRole;

/* Whether the types are the same, however spelled. A typedef or tag that both types name counts as
 * equal, because a change to it is reported separately. */
bool types_equivalent(const Comparison *comparison, const Type *old, const Type *new);

/* The same for parameters, where a typedef of an array is a pointer. */
bool parameters_equivalent(const Comparison *comparison, const Type *old, const Type *new);

/* The circumstances that soften the change between two types that are not equivalent. */
Circumstances type_change_circumstances(const Comparison *comparison, const Type *old,
                                        const Type *new, TypeRole role);

/* The type behind any typedefs, with the qualifiers that those add. */
const Type *type_behind_typedefs(const Comparison *comparison, Side side, const Type *type);

/* The same for the elements of an array; for any other type, as type_behind_typedefs. */
const Type *type_element(const Comparison *comparison, Side side, const Type *type);

/* Whether an object of the new type is const, and one of the old type was not. */
bool type_gains_const(const Comparison *comparison, const Type *old, const Type *new);

/* How the type calculates, behind any typedefs; ARITHMETIC_NONE unless it is built in. */
Arithmetic type_arithmetic(const Comparison *comparison, Side side, const Type *type);

/* In bytes; 0 if unknown. */
uint64_t type_size(const Comparison *comparison, Side side, const Type *type);

/* The struct, union or enum that the type holds by value, through typedefs and arrays; or NULL. */
const Entity *type_embedded_tag(const Comparison *comparison, Side side, const Type *type);

/* The function type that the type is or points to, behind any typedefs; or NULL. */
const Type *type_callback(const Comparison *comparison, Side side, const Type *type);
