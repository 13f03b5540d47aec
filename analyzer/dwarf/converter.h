/* Converts DIEs to Types. Conversion stops at a named type: the first mention of each name queues
 * its DIE, so that a type is converted once, however many units repeat it. */
#pragma once

#include "analyzer/dwarf/layout.h"
#include "analyzer/dwarf/survey.h"
#include "signatures/model/snapshot.h"

/* A typedef, struct, union or enum that is yet to become an entity. */
typedef struct NamedType {
    const Type *type;
    DieRef die;
    bool foreign;  /* first mentioned by a system header */
    size_t holder; /* for an anonymous type: `current` at its first mention */
} NamedType;

typedef struct Converter {
    DebugInfo *info;
    Survey *survey;
    Str library;
    Snapshot *out;
    Layouts layouts;
    VEC(NamedType) queue;
    Map queued;
    Map leaves;           /* DIE -> the named Type last made for it */
    Map names;            /* DIE -> its qualified name */
    Map typedef_targets;  /* a C++ typedef's name -> the first target seen for it */
    Map checked_typedefs; /* typedef DIEs already compared with `typedef_targets` */
    Map alias_templates;  /* typedef names seen with more than one target */
    StrVec kept_typedefs; /* each use of a C++ typedef not then in `alias_templates` */
    Map overriding_keys;  /* virtual function DIE -> its overriding_key() */
    Map non_trivial;      /* class DIE -> whether it is non-trivial for calls */
    /* State for the entity being converted: */
    size_t current; /* its 1-based position in `queue`; 0 for an export */
    bool in_foreign;
    bool probing;  /* do not queue the types that are mentioned */
    bool plain;    /* replace typedefs with their targets */
    Map anonymous; /* DIE -> its type, so that `struct {...} a, b` share one type */
} Converter;

typedef struct Signature {
    const Type *result;
    MemberVec parameters;
    Flags flags; /* VARIADIC, and the qualifiers of `this` */
    bool has_this;
    Str convention;
} Signature;

/* Resets the per-entity state. Call before converting each entity's types. */
void converter_begin_entity(Converter *converter, bool foreign);

/* Converts the type at `ref`. An anonymous type within it gets the name `use`. */
const Type *converter_type(Converter *converter, DieRef ref, Str use);

/* As converter_type, with typedefs resolved. */
const Type *converter_plain_type(Converter *converter, DieRef ref, Str use);

/* The scope that declares `die`, which must come from declaration_complete. */
Place converter_place(Converter *converter, const Die *die);

/* The qualified name of `die`, which must come from declaration_complete and have a name. */
Str converter_name(Converter *converter, const Die *die);

/* `function` is a completed subprogram or a subroutine type. The caller frees `parameters`. */
Signature converter_signature(Converter *converter, const Die *function, Str use);

const Type *signature_type(const Signature *signature);

void converter_free(Converter *converter);
