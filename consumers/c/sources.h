/*
 * What C, C++ and CUDA source uses, read without a build. Nothing is preprocessed here, since that
 * depends on the release: a file is cut into regions, and each use says which one it is in.
 */
#pragma once

#include "analyzer/common/c_conditions.h"
#include "consumers/consumer.h"
#include "signatures/model/snapshot.h"

typedef enum CDirectiveKind {
    DIRECTIVE_IF,   /* #ifdef and #ifndef are spelled out with `defined` */
    DIRECTIVE_ELIF, /* #else is #elif 1 */
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE,
} CDirectiveKind;

typedef struct CDirective {
    CDirectiveKind kind;
    uint32_t line, region; /* the region that follows it */
    Str name;              /* of a macro or header */
    CMacro macro;          /* a condition is its body */
    bool is_quoted;
    const struct CFile *own; /* the consumer's file that an #include may mean */
    bool is_surely_own;
} CDirective;

enum { NOT_COUNTED = -1 };

typedef enum CExpressionKind {
    C_BUILTIN,    /* a literal or an object of `type` */
    C_OBJECT_OF,  /* an object of the type that `use` names */
    C_VALUE_OF,   /* the variable, constant or field that `use` names, or its call's result */
    C_AUTO,       /* a variable initialised with `inner`, which may be NULL */
    C_ADDRESS,    /* &inner; also a pointer to, or an array of, such objects */
    C_POINTEE,    /* *inner */
    C_ELEMENT,    /* inner[...] */
    C_ARITHMETIC, /* inner + other, or another such operator */
} CExpressionKind;

/* As much of an expression as decides its type. Which type that is depends on the release. */
typedef struct CExpression {
    CExpressionKind kind;
    bool is_null;         /* a literal zero */
    bool may_be_function; /* it was declared as `T name(...)` */
    const Type *type;
    size_t use; /* an index into the file's */
    const struct CExpression *inner, *other;
} CExpression;

typedef struct CUse {
    Str name;   /* as written; NULL for a member */
    Str member; /* after . or ->; else NULL */
    Str scope;  /* the namespace that it is in, or NULL */
    Str macro;  /* the one whose body it is in, or NULL */
    uint32_t line, region;
    bool is_call, is_arrow;
    int arguments;
    const CExpression *const *values; /* one for each argument; NULL where it is not evident */
    const CExpression *object;        /* of a member; likewise */
} CUse;

/* `namespace name = target;` or `using target;` */
typedef struct CAlias {
    Str name, target;
} CAlias;

typedef struct CFile {
    Str name;
    uint32_t region; /* the file's first region; regions are numbered across all files */
    VEC(CDirective) directives;
    VEC(CUse) uses;
    StrVec used_namespaces;
    VEC(CAlias) aliases;
} CFile;

typedef struct CSources {
    VEC(CFile) files;
    Map declared; /* the names that the consumer declares, bare and qualified */
    Map macros;   /* those that it defines */
    bool has_c;   /* some file is C, so a header may be compiled as C too */
    uint32_t regions;
    Arena arena;
} CSources;

/* Fills a zeroed CSources from the CONSUMER_C files; unreadable ones go into `gaps`. */
void c_sources_read(const Consumer *consumer, CSources *sources, GapVec *gaps);
void c_sources_free(CSources *sources);
