/* Interned type expressions, and the notation that snapshots store them in. */
#pragma once

#include "support/str.h"

#include <stdint.h>

/*
 * Nodes are immutable and shared by the whole process, so two types are equal exactly when their
 * pointers are, whichever extractor or snapshot they came from.
 *
 * A type stops at a name: what a typedef or struct stands for is an Entity of the snapshot. So
 * types have no cycles, and a declaration stays equal when a struct that it mentions changes.
 *
 * Each type has a notation that reads left to right, which is how snapshots store it:
 *
 *     *const char     [16]struct point     fn(*void,int,...)size_t     vector[4]float
 */

typedef enum TypeKind {
    TYPE_BUILTIN,
    TYPE_TYPEDEF,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_ENUM,
    TYPE_VERBATIM, /* text that the model has no structure for; compared as text */
    TYPE_POINTER,
    TYPE_REFERENCE,
    TYPE_RVALUE_REFERENCE,
    TYPE_QUALIFIED,
    TYPE_ARRAY,
    TYPE_VECTOR,
    TYPE_FUNCTION,
} TypeKind;

enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_ATOMIC = 4 };

typedef struct Type Type;

typedef struct TypeList {
    const Type *const *items;
    size_t count;
} TypeList;

struct Type {
    TypeKind kind;
    Str notation;
    Str name;          /* of a leaf; a function's calling convention unless it is the default */
    const Type *inner; /* pointee, element, unqualified type or result */
    uint64_t length;   /* of an array (0: flexible or unknown) or vector */
    unsigned qualifiers;
    TypeList parameters;
    bool variadic;
};

/* Takes any compiler's spelling: "long unsigned int" and "unsigned long" are one type. */
const Type *type_builtin(const char *spelling);

/* A leaf: a typedef, struct, union, enum or verbatim text. */
const Type *type_named(TypeKind kind, Str name);

/* A pointer or a reference. */
const Type *type_indirect(TypeKind kind, const Type *target);

/* Adds qualifiers; those of an array go to its elements, as in C. */
const Type *type_qualified(const Type *type, unsigned qualifiers);

/* An array or a vector. */
const Type *type_sequence(TypeKind kind, const Type *element, uint64_t length);

const Type *type_function(const Type *result, TypeList parameters, bool variadic, Str convention);

/* The type as a caller sees a parameter or result: arrays and functions decay, qualifiers go. */
const Type *type_as_parameter(const Type *type);

const Type *type_unqualified(const Type *type);

/* The inverse of `notation`; NULL if the text is malformed. */
const Type *type_parse(Str notation);

static inline bool type_is_tag(const Type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION || type->kind == TYPE_ENUM;
}

static inline bool type_is_indirect(const Type *type) {
    return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE ||
           type->kind == TYPE_RVALUE_REFERENCE;
}
