/*
 * Follows a consumer's code as it would go with one release. What is evident is computed; where a
 * condition is not, both branches are followed. Nothing is executed.
 */
#pragma once

#include "consumers/python/program.h"
#include "signatures/resolve/release_set.h"

/* One import, attribute or call that reaches a package. `fails` is false if a handler catches it.
 */
typedef struct PythonUse {
    Problem problem;     /* has the resolver's cause, even if a handler catches it */
    Str definition;      /* the path where the release defines it, or would */
    const Entity *class; /* if the use is of a class */
    const PyNode *call;  /* if this is a check of arguments */
    /* The release in which the lookup ended. NULL if a call fails only for a combination of
     * releases. */
    const ReleaseView *provider;
    bool fails;
    bool doubtful;    /* under a condition on the package that could not be evaluated */
    bool approximate; /* a stub, a decorator or a subclass may hide the true signature */
    bool by_star;     /* a bare name that the module of an `import *` lacks */
    bool of_base;     /* `definition` is a base of the class that is used */
    bool of_instance;
    bool of_new_instance; /* of the package's own class, whose constructor was just called */
} PythonUse;

typedef VEC(PythonUse) PythonUses;

/*
 * Appends the uses that are reached with a set of releases, of which the first is the one whose
 * version the code may test. Only imports of the top-level modules in `tops` are followed.
 * `untraced` gains the attributes that are assigned or read from unknown objects, and the paths of
 * classes that are called though their constructor is not known.
 */
void python_trace(const Program *program, const Map *tops, ReleaseSet *set, PythonUses *uses,
                  Map *untraced);
