/* A compiled module of the release, and what was read from its binary. */
#pragma once

#include "packages/inventory.h"

typedef struct Extension {
    const InputFile *file;
    Str name;       /* as imported */
    Snapshot found; /* see analyzer/extensions/initialization.h; empty on failure */
    Error *failure;
} Extension;

typedef VEC(Extension) Extensions;

/* Appends the modules whose binary is to be read, with their `file` and `name`. */
void extensions_find(const Inventory *inventory, Extensions *extensions);
void extensions_free(Extensions *extensions);
