/*
 * Turns entries into types and entities. A type expression stops at a name; the first mention of
 * each name queues its entry, so that a type is converted once, however many units repeat it.
 */
#pragma once

#include "analyzer/dwarf/layout.h"
#include "analyzer/dwarf/survey.h"
#include "signatures/snapshot.h"

/* A typedef, struct, union or enum that is yet to become an entity. */
typedef struct NamedType {
    const Type *type;
    DieRef die;
    bool foreign; /* first mentioned by a system header */
} NamedType;

typedef struct Converter {
    DebugInfo *info;
    const Survey *survey;
    Str library;
    Snapshot *out;
    Layouts layouts;
    Scopes scopes;
    VEC(NamedType) queue;
    Map queued;
    /* About the entity in hand: */
    bool in_foreign;
    Map anonymous; /* entry -> its type, so that in `struct {...} a, b` both have one */
} Converter;

typedef struct Signature {
    const Type *result;
    MemberVec parameters;
    bool variadic;
    Str convention;
} Signature;

/* Call before the types of each entity. */
void converter_begin_entity(Converter *converter, bool foreign);

/* An anonymous type in the expression is named `use`. */
const Type *converter_type(Converter *converter, DieRef ref, Str use);

/* Of a completed function or a function type. The caller frees the parameters. */
Signature converter_signature(Converter *converter, const Die *function, Str use);

void converter_free(Converter *converter);
