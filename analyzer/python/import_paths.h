/* Where Python would look for the files of one input, however they are laid out. */
#pragma once

#include "analyzer/input/inventory.h"

typedef struct ImportPath {
    const InputFile *file;
    Str path;     /* from the import root: "torch/nn/functional.py", "torch-stubs/nn.pyi" */
    bool is_lone; /* its first component is only the name of the file or folder given */
} ImportPath;

typedef VEC(ImportPath) ImportPaths;

/* Appends the Python files that lie in an import root, in the inventory's order. */
void import_paths_find(const Inventory *inventory, ImportPaths *paths);
