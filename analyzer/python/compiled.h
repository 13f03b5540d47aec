/* Puts what extension modules define into the codebase, beside or in place of their stubs. Internal
 * to this folder. */
#pragma once

#include "analyzer/extensions/extension_reader.h"
#include "analyzer/python/codebase.h"

/* Reads the binaries of `modules`, and adds the submodules that they make to that list. */
void compiled_read(const Inventory *inventory, unsigned jobs, ModuleList *modules,
                   Extensions *extensions);

/* Call once the sources and stubs are read. Adds a gap for what the binary did not tell. */
void compiled_merge(Codebase *codebase, const Extension *extension, Snapshot *release);

/* Call once the codebase is linked. Adds a gap for public functions with unknown parameters. */
void compiled_note_unstated(const Codebase *codebase, const Extension *extension,
                            Snapshot *release);
