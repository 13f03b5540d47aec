/* Maps a release's Python source, stub, Cython and compiled files to module names. */
#pragma once

#include "packages/inventory.h"

typedef struct ModuleFiles {
    Str name;                       /* as imported: "torch.nn.functional" */
    const InputFile *source, *stub; /* both NULL for a namespace package */
    Str file; /* the source, else the stub, from the import root: "torch/nn/functional.py" */
    const InputFile *hidden;        /* another source with the same import path; usually NULL */
    const InputFile *unread_cython; /* a .pyx beside the .py that is `source`; usually NULL */
    Str unread_cython_file;
    const InputFile *binary; /* an extension module; usually NULL */
    Str binary_file;
    bool is_cython; /* `source` is a .pyx file, or a template of one */
    bool is_package;
    bool is_lone; /* a top-level module or package named after the input file or folder */
} ModuleFiles;

typedef VEC(ModuleFiles) ModuleList;

/* Appends the modules sorted by name, with all parent packages. Skips unimportable files. */
void modules_find(const Inventory *inventory, ModuleList *modules);
