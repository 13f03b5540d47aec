/* What the passes of a diff share. Internal to this folder; diff.c explains the passes. */
#pragma once

#include "signatures/diff/diff.h"
#include "signatures/model/member_index.h"
#include "signatures/resolve/presence.h"

typedef struct EntityChain {
    const Entity *entity;
    const struct EntityChain *next;
} EntityChain;

/* Each pass's private state. The types are defined in the files named. */
typedef struct Folding Folding;             /* folding.c */
typedef struct LibraryPairs LibraryPairs;   /* libraries.c */
typedef struct SymbolChanges SymbolChanges; /* symbols.c */
typedef struct HeaderPairs HeaderPairs;     /* headers.c */
typedef struct UserNames UserNames;         /* naming.c */
typedef struct Replacements Replacements;   /* hints.c */
typedef struct EnumIndex EnumIndex;         /* constants.c */
typedef struct StructUses StructUses;       /* struct_uses.c */
typedef struct Respellings Respellings;     /* cxx/aliases.c */
typedef struct CxxCauses CxxCauses;         /* cxx/causes.c */
typedef struct PassedClasses PassedClasses; /* cxx/triviality.c */
typedef struct FreeOperators FreeOperators; /* cxx/overloads.c */

typedef struct Comparison {
    const Snapshot *old, *new;
    ReleaseView views[2]; /* by side: `old` and `new` as the resolver takes them */
    Diff *diff;
    MemberIndex *members; /* a pointer, so that lookups through a const Comparison can fill it */
    Folding *folding;
    LibraryPairs *libraries;
    SymbolChanges *symbols;
    HeaderPairs *headers;
    Map unedited_headers; /* see unedited.h */

    /* The fields below are reset for each space of declarations (headers, then DWARF). */
    Space space;
    Arena scratch;
    UserNames *user_names;
    Replacements *replacements;
    EnumIndex *enums;
    StructUses *struct_uses;
    Respellings *respellings;
    CxxCauses *cxx_causes;
    PassedClasses *passed_classes;
    FreeOperators *free_operators;
} Comparison;

/* The two versions of an entity. `given` is added to every change recorded for the pair. */
typedef struct Pair {
    const Entity *old, *new;
    Circumstances given;
} Pair;

static inline const Snapshot *comparison_side(const Comparison *comparison, Side side) {
    return side == SIDE_OLD ? comparison->old : comparison->new;
}

static inline const Member *comparison_member(const Comparison *comparison, const Entity *entity,
                                              MemberKind kind, Str name) {
    return member_index_find(comparison->members, entity, kind, name);
}

/* Whether the other side has this key in the space that is being compared. */
static inline bool exists_opposite(const Comparison *comparison, Side side, Str name, Str scope) {
    return snapshot_find(comparison_side(comparison, !side), comparison->space, name, scope);
}

/* Records a change, taking its name and location from the pair. Either entity may be NULL, but not
 * both. The result is valid until the next change is recorded. */
Change *comparison_record(Comparison *comparison, ChangeKind kind, Pair pair);

static inline Change *comparison_latest(const Comparison *comparison) {
    return &VEC_LAST(comparison->diff->changes);
}

void comparison_add_detail(Comparison *comparison, Change *change, Detail detail);

/* Impact bits of the changes from index `first` on. */
unsigned comparison_impact_since(const Comparison *comparison, size_t first);

/* Sorts `names`, removes duplicates, and returns a copy in the diff's arena. */
StrList comparison_keep_names(Comparison *comparison, StrVec *names);

/* Calls `visit` for each name of a space in order, with its entities on both sides. */
void comparison_walk(Comparison *comparison, Space space,
                     void (*visit)(Comparison *, EntityList old, EntityList new));

Detail detail_of_numbers(DetailKind kind, uint64_t before, uint64_t after);
