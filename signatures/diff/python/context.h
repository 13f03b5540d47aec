/* State shared by the Python passes. Internal to this folder; names.c explains the passes. */
#pragma once

#include "signatures/diff/python/parameters.h"
#include "signatures/resolve/python_names.h"

typedef struct Path {
    Str text;
    bool is_public;
    const struct Path *next;
} Path;

/* What became of a top-level definition, or of a re-export from another package. */
typedef struct DefinitionMatch {
    const Entity *definition;
    const Entity *counterpart; /* on the other side; NULL if there is none */
    Path best;                 /* the path to name it by */
    Path kept;                 /* the best path that leads to it on both sides, if any */
    const Path *unmatched;     /* the paths that only this side has */
    bool is_obscured;          /* the other side may provide those paths at run time */
    bool is_renamed;
    Str note; /* what the other side says of those paths, or NULL */
} DefinitionMatch;

typedef struct PythonSide {
    const Snapshot *snapshot;
    PythonView view;
    Map matches; /* by definition */
    VEC(DefinitionMatch *) matches_in_order;
    Map branched; /* the names of the functions that have alternatives */
    Map members;  /* a class's path -> its methods and nested classes, as an EntityChain */
} PythonSide;

/* A name that a module imported for its own use, and no longer imports. */
typedef struct LostImport {
    const Entity *module;
    Str name;
    const Entity *definition;
} LostImport;

typedef struct PythonComparison {
    Comparison *comparison;
    PythonSide sides[2];
    Map moved_modules; /* an old module -> the new one */
    VEC(LostImport) lost_imports;
    Map compared; /* the pairs of definitions already compared */
    Arena arena;
} PythonComparison;

static inline const Entity *module_in(const PythonComparison *context, Side side, Str name) {
    return snapshot_find(context->sides[side].snapshot, SPACE_PYTHON, name, module_scope());
}

/* The path to name a definition of the new release by; NULL if none leads to it. */
static inline Str best_new_path(const PythonComparison *context, const Entity *definition) {
    const DefinitionMatch *match = map_get(&context->sides[SIDE_NEW].matches, definition);
    return match ? match->best.text : NULL;
}

/* names.c */
/* Prefers a public path, then fewer dots, then a shorter path. */
bool path_is_better(Path path, Path other);

/* moves.c: finds counterparts for the definitions that no old path leads to any more. */
void find_moves(PythonComparison *context);
/* Whether there is evidence that `new` is the definition `old` under another name. */
bool is_renamed_to(PythonComparison *context, const Entity *old, const Entity *new);

/* presence.c */
void record_lost_and_gained(PythonComparison *context);

/* definitions.c */
void compare_definitions(PythonComparison *context, Subject subject);
/* Appends the names of the methods, nested classes and fields that the class itself has. */
void list_own_members(const PythonSide *side, const Entity *class, StrVec *names);

/* callables.c: compares what calls to two functions or classes accept. */
void compare_calls(PythonComparison *context, Subject subject);
/* The same for what other branches of an `if` define under the two functions' names. */
void compare_alternatives(PythonComparison *context, Subject subject);

/* rebase.c: if each side is one top-level module given by itself, and their names differ, fills
 * `rebased` with `old` under the new name. Otherwise returns false. */
bool rebase_lone_module(const Snapshot *old, const Snapshot *new, Snapshot *rebased);
