/* Finds the import roots of each input, whatever its layout, and each Python file's import path. */
#pragma once

#include "packages/inventory.h"

typedef struct ImportPath {
    const InputFile *file;
    Str path;     /* from the import root: "torch/nn/functional.py", "torch-stubs/nn.pyi" */
    bool is_lone; /* its first component was taken from the name of the input file or folder */
} ImportPath;

typedef VEC(ImportPath) ImportPaths;

/* Appends the Python files that lie in an import root, in the inventory's order. */
void import_paths_find(const Inventory *inventory, ImportPaths *paths);
