/*
 * Follows a consumer's code as it would go with one release. What is evident is computed; where a
 * condition is not, both branches are followed. Nothing is executed.
 */
#pragma once

#include "consumers/python/program.h"
#include "signatures/resolve/python_calls.h"
#include "signatures/resolve/release_set.h"

/* A call's arguments, and the parameters that take them; none if there are several overloads. */
typedef struct BoundCall {
    PythonCall arguments;
    StrList literals; /* see python_call_shift */
    MemberList parameters;
    bool has_parameters;
} BoundCall;

/* One import, attribute or call that reaches a package. It does not fail if it is handled. */
typedef struct PythonUse {
    Problem problem;     /* has the resolver's cause, even if a handler catches it */
    Str definition;      /* the path where the release defines it, or would */
    const Entity *class; /* if the use is of a class */
    const PyNode *node;
    Access access;
    const struct BoundCall *call; /* if this is a check of arguments */
    const ProgramFile *file;
    const PyNode *function; /* the outermost one around it, or NULL */
    Str note;               /* if it is deprecated: the message, or NULL */
    bool deprecated;
    bool unlisted; /* see Resolution */
    bool is_made;  /* the release makes the name by code */
    /* The release in which the lookup ended. NULL if a call fails only for a combination of
     * releases. */
    const ReleaseView *provider;
    bool fails;
    bool doubtful;    /* under a condition on the package that could not be evaluated */
    bool approximate; /* a failing call counts only if it works with another release */
    bool by_star;     /* a bare name that the module of an `import *` lacks */
    bool of_base;     /* `definition` is a base of the class that is used */
    bool of_instance;
    bool of_new_instance; /* of the package's own class, whose constructor was just called */
} PythonUse;

typedef struct PythonUses {
    PythonUse *items;
    size_t count, capacity;
    Arena arena;
} PythonUses;

void python_uses_free(PythonUses *uses);

/*
 * Appends the uses that are reached with a set of releases, of which the first is the one whose
 * version the code may test. Only imports of the top-level modules in `tops` are followed.
 * `untraced` gains the attributes that are assigned or read from unknown objects, and the paths of
 * classes that are called though their constructor is not known.
 */
void python_trace(const Program *program, const Map *tops, ReleaseSet *set, PythonUses *uses,
                  Map *untraced);

/* The same where the code may test the version of every release, and runs with Python 3.`python`,
 * or with any if that is 0. */
void python_trace_installed(const Program *program, const Map *tops, ReleaseSet *set,
                            unsigned python, PythonUses *uses);
