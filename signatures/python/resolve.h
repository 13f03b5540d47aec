/*
 * What a dotted path means in one release, as the interpreter would find it: through submodules,
 * re-exports and base classes. It reads a snapshot or the database alike.
 */
#pragma once

#include "signatures/member_index.h"
#include "signatures/snapshot.h"

typedef struct PythonView {
    /* The Python entity with this key, or NULL. It must stay valid as long as the view. */
    const Entity *(*find)(const void *source, Str name, Str scope);
    const void *source;
    bool is_loaded; /* all its names are interned already, as a snapshot's are */
    Map lineages;   /* by class */
    MemberIndex members;
    Arena arena;
    Arena *shared_arena; /* if set, used instead: views of many releases each need little room */
} PythonView;

PythonView python_view_of(const Snapshot *snapshot);
void python_view_free(PythonView *view);

typedef enum Reach {
    REACH_ABSENT,
    REACH_UNCERTAIN, /* a module __getattr__, a syntax error or an unknown base may supply it */
    REACH_EXTERNAL,  /* it exists, and another package or a compiled module defines it */
    REACH_FOUND,
} Reach;

typedef struct Resolution {
    Reach reach;
    const Entity *entity; /* the definition, never an alias; for a field, the class that has it */
    const Member *field;
    Str external;    /* with REACH_EXTERNAL: the path elsewhere */
    bool incidental; /* the last step was an import that the module does not offer on purpose */
} Resolution;

Resolution python_resolve(PythonView *view, Str path);

/* One step: the attribute `name` of a module or class. */
Resolution python_attribute(PythonView *view, const Entity *owner, Str name);

/* What an entity of the view stands for: itself, unless it is an alias. */
Resolution python_follow(PythonView *view, const Entity *entity);

/* As python_attribute, but only what the class has without its bases. */
Resolution python_own_attribute(PythonView *view, const Entity *class, Str name);

/* A class, then its ancestors by path in method resolution order, other packages' too. */
StrList python_lineage(PythonView *view, const Entity *class);

/* NULL unless the package defines a class at exactly this path. */
const Entity *python_class(PythonView *view, Str path);

/* The overload after `function`, or NULL. */
const Entity *python_next_overload(PythonView *view, const Entity *function);

/* The parts of "parent.leaf"; a top-level name has no parent. */
Str python_parent(Str path);
const char *python_leaf(const char *path);
Str python_join(Str parent, const char *leaf);

/* "a" for "a.b.c". */
Str python_top(const char *path);

/* One leading underscore or more, but not "__dunder__". */
bool python_name_is_private(const char *name);
