/* Follows what a library does when it is loaded and imported. Runs in a worker. */
#pragma once

#include "signatures/model/snapshot.h"
#include "support/error.h"

/*
 * Adds the entities of the module `name`, in SPACE_PYTHON and without files or privacy. `paths` are
 * its file, and then the libraries that it needs and that use Python's API.
 *
 *   UNREADABLE  with OPEN, on a module or class that may have names which were not seen
 *   FOREIGN     on an alias that is an import, and on a module that this one only adds names to
 *   members     of a module: the names in its __all__
 */
MUST_CHECK Error *initialization_read_module(StrList paths, Str name, Snapshot *found);

/* Adds the operators that the library registers, in SPACE_OPERATOR, under the name `file`. */
MUST_CHECK Error *initialization_read_operators(Str path, Str file, Snapshot *found);
