/* Puts what extension modules define into the codebase, beside or in place of their stubs. Internal
 * to this folder. */
#pragma once

#include "analyzer/python/codebase.h"
#include "analyzer/python/extension.h"

/* Adds the submodules that the binaries make. */
void compiled_add_modules(const Extensions *extensions, ModuleList *modules);

/* Call once the sources and stubs are read. Adds a gap for what the binary did not tell. */
void compiled_merge(Codebase *codebase, const Extension *extension, Snapshot *release);

/* Call once the codebase is linked. Adds a gap for public functions with unknown parameters. */
void compiled_note_unstated(const Codebase *codebase, const Extension *extension,
                            Snapshot *release);

/* Fills in a function or class of a binary from what the stub of another module says of it. */
void compiled_describe(Binding *real, const Binding *description);
