/*
 * C++ symbols that came or went. A changed parameter makes another symbol, and a replaced type
 * hundreds, so these are recorded together once all are known:
 *
 *   exports.c    gathers the variants of a function into one export, and records the findings
 *   causes.c     finds the types and namespaces that others replaced
 *   partners.c   pairs what went with what came
 *   rewording.c  gives the other findings about C++ symbols their demangled names
 */
#pragma once

#include "signatures/cxx/demangle.h"
#include "signatures/cxx/substitution.h"
#include "signatures/diff/passes.h"

/* A function with its variants and thunks, a variable with its guard, or a class's tables. */
typedef struct Export {
    const Entity *symbol; /* the one that speaks for all */
    StrVec variants;      /* every mangled name */
    Demangled demangled;
    Str library; /* as the new release calls it */
    /*
     * Its subject and name, with "{constructor}" or "{destructor}" for a repeated class name. An
     * old export's have the replacements made, so they say what to expect of its partner.
     */
    Str key, name_key;
    struct Export *partner;
    struct Export *next; /* in an index */
} Export;

typedef VEC(Export) ExportVec;

static inline Str export_name_key(const Export *export) {
    return export->name_key;
}

/* partners.c */
/* Chains the exports that have no partner by `key`, in order. */
void index_exports(ExportVec *exports, Str (*key)(const Export *), Map *index);
void pair_exports(ExportVec *old, ExportVec *new);
/* Adds how the parameters of a function differ from its partner's, if not as expected. */
void detail_parameters(Comparison *comparison, Change *change, const Export *old);

/* causes.c: also makes the replacements in the old exports' keys. */
void find_replacements(const Snapshot *new_release, ExportVec *old, ExportVec *new,
                       SubstitutionVec *replacements);

/* rewording.c */
void reword_mangled_changes(Comparison *comparison);
/* What the variants of one function, variable or class have in common. */
Str variant_key(const Entity *symbol, const Demangled *demangled);
