/* What the passes over Python share. Internal to this folder; names.c explains them. */
#pragma once

#include "signatures/diff/python/parameters.h"
#include "signatures/python/resolve.h"

typedef struct Path {
    Str text;
    bool is_public;
    const struct Path *next;
} Path;

/* What became of a top-level definition, or of a re-export of another package's. */
typedef struct Fate {
    const Entity *definition;
    const Entity *counterpart; /* on the other side; NULL if there is none */
    Path best;                 /* the path to name it by */
    Path kept;                 /* the best path that leads to it on both sides, if any */
    const Path *unmatched;     /* the paths that only this side has */
    bool is_obscured;          /* the other side may supply those after all */
    bool is_renamed;
} Fate;

typedef struct PythonSide {
    const Snapshot *snapshot;
    PythonView view;
    Map fates; /* by definition */
    VEC(Fate *) fates_in_order;
    Map members; /* a class's path -> its methods and nested classes, as an EntityChain */
} PythonSide;

/* An import that a module had for its own use, and has no more. */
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
    Map compared; /* pairs of definitions */
    Arena arena;
} PythonComparison;

static inline const Entity *module_in(const PythonComparison *context, Side side, Str name) {
    return snapshot_find(context->sides[side].snapshot, SPACE_PYTHON, name, module_scope());
}

/* The path to name a definition of the new release by; NULL if none leads to it. */
static inline Str best_new_path(const PythonComparison *context, const Entity *definition) {
    const Fate *fate = map_get(&context->sides[SIDE_NEW].fates, definition);
    return fate ? fate->best.text : NULL;
}

/* names.c */
/* Public, then fewer dots, then shorter. */
bool path_is_better(Path path, Path other);

/* moves.c: finds counterparts for what no path leads to any more. */
void find_moves(PythonComparison *context);
/* Whether a function or class looks like another under a new name. */
bool looks_renamed(const Entity *old, const Entity *new);

/* presence.c */
void record_lost_and_gained(PythonComparison *context);

/* definitions.c */
void compare_definitions(PythonComparison *context, Subject subject);

/* callables.c: compares what calls to two functions or classes accept. */
void compare_calls(PythonComparison *context, Subject subject);

/* rebase.c: a copy of `old` whose lone top-level module has the new one's name; false if no need.
 */
bool rebase_lone_module(const Snapshot *old, const Snapshot *new, Snapshot *rebased);
