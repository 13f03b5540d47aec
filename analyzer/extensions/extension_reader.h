/* Reads the Python names of extension modules, and torch's operators, from their binaries. Nothing
 * is loaded or run: see machine/machine.h. */
#pragma once

#include "packages/inventory.h"

typedef struct Extension {
    const InputFile *file;
    Str name;       /* as imported */
    Snapshot found; /* see initialization_read_module; empty on failure */
    Error *failure;
} Extension;

typedef VEC(Extension) Extensions;

/* Whether the file is a library that Python would import under the name that it has. */
bool is_extension_module(const InputFile *file);

/* Fills in each extension, given its `file` and `name`, in up to `jobs` workers. */
void extensions_read(const Inventory *inventory, Extensions *extensions, unsigned jobs);
void extensions_free(Extensions *extensions);

/* Adds the operators that the release's libraries register. Those from source take precedence. */
void extensions_read_operators(const Inventory *inventory, unsigned jobs, Snapshot *release);
