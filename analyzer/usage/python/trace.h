/*
 * Follows a consumer's code as it would go with one release. What is evident is computed; where a
 * condition is not, both branches are followed. Nothing is executed.
 */
#pragma once

#include "analyzer/usage/python/program.h"
#include "signatures/results/compatibility.h"

/* A use of the package that no handler excuses. */
typedef struct PythonUse {
    Objection objection; /* its cause and subject count only if it fails */
    Str definition;      /* the path where the release defines it, or would */
    const PyNode *call;  /* if this is a check of arguments */
    bool fails;
    bool doubtful;    /* under a condition on the package that could not be evaluated */
    bool approximate; /* a stub, a decorator or a subclass may hide the true signature */
    bool of_instance;
} PythonUse;

typedef VEC(PythonUse) PythonUses;

/* Appends the uses that are reached with a release. `tops` holds the top-level modules. */
void python_trace(const Program *program, Str package, const Map *tops,
                  const ShelvedRelease *release, PythonUses *uses);
