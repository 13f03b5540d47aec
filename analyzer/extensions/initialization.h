/* Follows what a library does when it is loaded and imported. Runs in a worker. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/error.h"

typedef struct ModuleRequest {
    Str name;
    StrVec paths; /* its file, and then the libraries that it needs and that use Python's API */
    /* A module that holds Cython's runtime for this one. If this is NULL and the module needs one,
     * it is set and nothing is read: add that module's file to `paths`, and ask again. */
    Str shared_runtime;
} ModuleRequest;

/*
 * Adds the module's entities, in SPACE_PYTHON and without files or privacy.
 *
 *   UNREADABLE  with OPEN, on a module or class that may have names which were not seen
 *   FOREIGN     on an alias that is an import, and on a module that this one only adds names to
 *   members     of a module: the names in its __all__
 */
MUST_CHECK Error *initialization_read_module(ModuleRequest *request, Snapshot *found);

/* Adds the operators that the library registers, in SPACE_OPERATOR, under the name `file`. */
MUST_CHECK Error *initialization_read_operators(Str path, Str file, Snapshot *found);
