/* What the passes of a diff share. Internal to this folder; diff.c explains the passes. */
#pragma once

#include "signatures/diff/diff.h"
#include "signatures/diff/includes.h"
#include "signatures/member_index.h"

/* A change that is folded if another one explains its subject. */
typedef struct Effect {
    size_t change;
    Str subject;
} Effect;

typedef struct EntityChain {
    const Entity *entity;
    const struct EntityChain *next;
} EntityChain;

typedef struct Retarget {
    const Type *old, *new;
} Retarget;

/* What cxx/ keeps while it compares one space. */
typedef struct CxxState {
    Map renamed_parameters; /* of the templates being compared: old name -> new name */
    VEC(Retarget) retargets;
    Map causes; /* a subject -> 1 + the index of the change that explains it */
    VEC(Effect) effects;
    Map passed_whole;   /* names of old classes that calls into the library pass by value */
    Map free_operators; /* an operator and a class -> the new ones that take it first */
} CxxState;

typedef struct Comparison {
    const Snapshot *old, *new;
    Diff *diff;
    Map libraries;                    /* an old library's name -> the new library */
    Map former_libraries;             /* and back */
    Map contents[2][SPACE_COUNT];     /* by side: a library's name -> its EntityChain */
    Map symbol_changes;               /* a removed or added symbol -> 1 + the index of its change */
    VEC(const Entity *) unmatched[2]; /* by side: C++ symbols that the other side lacks */
    Map doubts[2];                    /* by side: names that stand next to a compile error */
    /* Two files that the user chose to compare are one header, whatever they are called. */
    const Entity *lone_headers[2];
    Arena arena;
    Includes includes[2]; /* by side */
    MemberIndex *members; /* a pointer, because looking up fills it */

    /* The rest concerns the space of declarations that is being compared. */
    Space space;
    Map renamed_tags, former_tags; /* old name -> new name, and back */
    Map user_names[2];             /* by side: a tag -> the typedef that users write */
    Map aliases[2];                /* by side: a declaration -> the macro that users write */
    Map additions;                 /* a signature's key -> new names that have it */
    Map enum_facts[2];             /* by side: an enum's name -> what constants.c knows of it */
    Map held_by_value;             /* old structs that programs embed or pass whole */
    Map pointer_uses;              /* an old struct -> how pointers to it are used; see guards.c */
    Map sized_by_macros;           /* what stands in a `sizeof(...)` of an old macro */
    Map enumerators_by_value;      /* old ones; see constants.c */
    Map moves;                     /* between two headers -> whether includers may lose names */
    CxxState cxx;
    Arena scratch;
} Comparison;

/* One name on both sides. `given` holds for every change to it. */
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

/* True once for an index that is built when first needed, even if it then stays empty. */
static inline bool needs_filling(Map *index) {
    return map_add(index, index);
}

/* Whether the other side has this key in the space that is being compared. */
static inline bool exists_opposite(const Comparison *comparison, Side side, Str name, Str scope) {
    return snapshot_find(comparison_side(comparison, !side), comparison->space, name, scope);
}

/*
 * Records a change, named and located after the pair, either half of which may be missing. The
 * caller refines it; the pointer is valid until the next change.
 */
Change *comparison_record(Comparison *comparison, ChangeKind kind, Pair pair);

void comparison_add_detail(Comparison *comparison, Change *change, Detail detail);

/* Impact bits of the changes from index `first` on. */
unsigned comparison_impact_since(const Comparison *comparison, size_t first);

/* Sorts the names and keeps a copy. */
StrList comparison_keep_names(Comparison *comparison, StrVec *names);

/* The change that removed or added a symbol; NULL if there is none. */
Change *comparison_symbol_change(const Comparison *comparison, Str symbol);

/* The symbols or GPU targets of one library, in order. */
const EntityChain *comparison_contents(Comparison *comparison, Side side, Space space, Str library);

/* Calls `visit` for each name of a space in order, with its entities on both sides. */
void comparison_walk(Comparison *comparison, Space space,
                     void (*visit)(Comparison *, EntityList old, EntityList new));

Detail detail_of_numbers(DetailKind kind, uint64_t before, uint64_t after);
