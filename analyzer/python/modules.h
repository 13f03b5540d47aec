/* Which module each Python file of a release is. */
#pragma once

#include "analyzer/input/inventory.h"

typedef struct ModuleFiles {
    Str name;                       /* as imported: "torch.nn.functional" */
    const InputFile *source, *stub; /* both NULL for a namespace package */
    Str file; /* the source, else the stub, from the import root: "torch/nn/functional.py" */
    bool is_package;
    bool is_lone; /* a top-level module or package named only by the file or folder given */
} ModuleFiles;

typedef VEC(ModuleFiles) ModuleList;

/* Sorted by name, with every parent package present. Files that users cannot import are left out.
 */
void modules_find(const Inventory *inventory, ModuleList *modules);
