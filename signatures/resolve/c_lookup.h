/* Looks C and C++ names up in one release, as a compiler would. */
#pragma once

#include "signatures/resolve/c_types.h"
#include "signatures/resolve/verdict.h"

/* A range of numbers of arguments, both inclusive. */
typedef struct Arity {
    size_t least, most;
} Arity;

#define ANY_ARITY ((Arity){0, SIZE_MAX})

/* What a function or function-like macro takes, with its defaults, packs and ellipsis. */
Arity c_arity(const Entity *callee);

typedef struct CReference {
    Str name;        /* qualified; with a member, its type's */
    Str member;      /* a field or method, or NULL */
    Arity arguments; /* how many a call may give; ANY_ARITY if it is no call */
    bool in_debug;   /* look in debug info, not in headers */
    bool is_call;
    bool in_c;               /* the code may be compiled as C */
    const CArgument *values; /* `arguments.least` of them; or NULL, and types are not checked */
} CReference;

typedef struct CLookup {
    Verdict verdict;
    const Entity *entity; /* what declares the name, or holds the field; NULL if nothing does */
    const Entity *callee; /* an overload that takes the call, else one that refuses; or NULL */
    const Type *type;     /* of the variable, constant or field, or of the call's result; or NULL */
    const Type *refusing; /* with CAUSE_ARGUMENT_TYPE: the parameter's type */
    bool needs_feature;   /* only a feature macro brings in the name */
} CLookup;

/* `elsewhere` is what another release has for the reference, which tells where to expect it. */
CLookup c_look_up(const ReleaseView *release, CReference reference, const Entity *elsewhere);

/* Appends the functions and function-like macros that a call of the reference chooses among. */
void c_callees(const ReleaseView *release, CReference reference, EntityRefs *callees);
