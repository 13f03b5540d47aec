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
    bool foreign;  /* first mentioned by a system header */
    size_t holder; /* of an anonymous type: `in_hand` when it was mentioned */
} NamedType;

typedef struct Converter {
    DebugInfo *info;
    Survey *survey;
    Str library;
    Snapshot *out;
    Layouts layouts;
    VEC(NamedType) queue;
    Map queued;
    Map leaves;           /* an entry -> the type that last named it */
    Map names;            /* of an entry */
    Map typedef_targets;  /* a C++ typedef's name -> what it first stood for */
    Map checked_typedefs; /* the entries that were compared with that */
    Map alias_templates;  /* the names that stood for more */
    StrVec kept_typedefs; /* each use of a C++ typedef that was not among those */
    Map overriding_keys;  /* of a virtual function's entry */
    Map non_trivial;      /* a class's entry -> whether it is */
    /* About the entity in hand: */
    size_t in_hand; /* its place in the queue, from 1; 0 for an export */
    bool in_foreign;
    bool probing;  /* mentions queue nothing */
    bool plain;    /* typedefs give way to what they stand for */
    Map anonymous; /* entry -> its type, so that in `struct {...} a, b` both have one */
} Converter;

typedef struct Signature {
    const Type *result;
    MemberVec parameters;
    Flags flags; /* VARIADIC, and the qualifiers of `this` */
    bool has_this;
    Str convention;
} Signature;

/* Call before the types of each entity. */
void converter_begin_entity(Converter *converter, bool foreign);

/* An anonymous type in the expression is named `use`. */
const Type *converter_type(Converter *converter, DieRef ref, Str use);

/* The same without typedefs. */
const Type *converter_plain_type(Converter *converter, DieRef ref, Str use);

/* Of a completed entry. */
Place converter_place(Converter *converter, const Die *die);

/* The qualified name of a completed entry that has a name. */
Str converter_name(Converter *converter, const Die *die);

/* Of a completed function or a function type. The caller frees the parameters. */
Signature converter_signature(Converter *converter, const Die *function, Str use);

const Type *signature_type(const Signature *signature);

void converter_free(Converter *converter);
